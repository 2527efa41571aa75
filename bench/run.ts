import { readdirSync } from 'node:fs';
import { inspect } from 'node:util';

type Benchmark = { default(args: string[]): Promise<object> };

const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.ts') && file !== 'run.ts')
  .map((file) => file.slice(0, -'.ts'.length));
const [name, ...args] = process.argv.slice(2).filter((arg) => arg !== '--json');

if (!name || !names.includes(name)) {
  console.error(`Usage: npm run -s bench -- NAME [--json]\nBenchmarks: ${names.join(', ')}`);
  process.exit(2);
}

const benchmark: Benchmark = await import(`./${name}.ts`);
const result = await benchmark.default(args);
console.log(
  process.argv.includes('--json') ? JSON.stringify(result) : inspect(result, { depth: null }),
);
