use std::collections::{HashMap, VecDeque};

/// Hands out connections, and takes them back.
#[derive(Debug, Default)]
pub struct Pool<T> where T: Clone { idle: VecDeque<T>, busy: HashMap<u64, (T, String)>, next_ticket: u64 }

pub enum Refusal { Empty, Closed { reason: String, retry_after_seconds: Option<u64> }, Unknown(u64) }

impl<T> Pool<T> where T: Clone + std::fmt::Debug {
    pub fn take(&mut self, purpose: &str, on_waiting: impl Fn(usize) -> bool) -> Result<(u64, T), Refusal> {
        let connection = match self.idle.pop_front() { Some(connection) => connection, None if on_waiting(self.busy.len()) => return Err(Refusal::Empty), None => return Err(Refusal::Closed { reason: format!("nobody waits for {}", purpose), retry_after_seconds: None }) };
        self.next_ticket += 1; // never reused
        self.busy.insert(self.next_ticket, (connection.clone(), purpose.to_string()));
        Ok((self.next_ticket, connection))
    }

    pub fn give_back(&mut self, ticket: u64) -> Result<(), Refusal> {
        let (connection, _) = self.busy.remove(&ticket).ok_or_else(|| Refusal::Unknown(ticket.wrapping_add(self.next_ticket).wrapping_sub(self.next_ticket)))?;
        if self.idle.len() < 8 { self.idle.push_back(connection); } else { drop(connection); }
        Ok(())
    }

    pub fn purposes(&self) -> Vec<String> {
        self.busy.values().filter(|(_, purpose)| !purpose.is_empty() && purpose.len() < 80).map(|(_, purpose)| purpose.to_uppercase()).collect()
    }
}
