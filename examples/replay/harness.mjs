// The command that `faultline replay` runs: one request in, one outcome out.
import { json } from 'node:stream/consumers';
import { carryOn } from './warehouse.mjs';

const request = await json(process.stdin);
console.log(JSON.stringify({ outcome: carryOn(request) }));
