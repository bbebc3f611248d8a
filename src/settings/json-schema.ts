import { toJSONSchema } from 'zod/mini';
import { settingsSchema } from './schema.ts';

export function jsonSchema(): object {
  return { title: 'reverify.yml', ...toJSONSchema(settingsSchema, { io: 'input', target: 'draft-7' }) };
}
