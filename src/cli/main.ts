#!/usr/bin/env node
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';

// Beside the code, since whoever can write there can change the code anyway. The default folder is shared by all users.
enableCompileCache(join(import.meta.dirname, 'compiled'));
// Only what is loaded from here on is cached.
await import('./start.ts');
