import { prepare } from '../setup/prepare.mjs';

await prepare(process.argv[2]);
