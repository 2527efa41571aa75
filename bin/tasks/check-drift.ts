import { schemaDiff } from '@/lib/server/platform/database/schema-diff';

const sql = await schemaDiff();
if (sql === null) {
  console.log('The migrations match the schema.');
} else {
  console.error(`The migrations lack this. Run npm run db:migration -- NAME.\n\n${sql}`);
  process.exitCode = 1;
}
