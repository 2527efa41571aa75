import { InvalidArgumentError, Option, type Command } from 'commander';

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
}

export function withListenOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--port <port>', 'the port to listen on; 0 picks a free one')
        .env('PORT')
        .default(3000)
        .argParser(parsePort),
    )
    .option('--host <host>', 'the address to listen on', '127.0.0.1')
    .addOption(new Option('--dev', 'reload pages as their source changes').hideHelp());
}
