/** An argument or a flag: what it takes, and the values that its help lists. */
function entries(help: string) {
  const found = [...help.matchAll(/^ {2}(\S.*(?:\n {3,}.*)*)/gm)].flatMap(([, entry = '']) => {
    const [term = '', ...words] = entry.split(/\s{2,}/);
    const listed =
      /(?:choices: |any of |trained methods: )((?:"?[\w.-]+"?(?:, |(?=\)| \(|$)))+)/.exec(
        words.join(' '),
      );
    const takes = /<.*>/.test(term)
      ? 'a value'
      : /\[.*\]/.test(term)
        ? 'an optional value'
        : 'nothing';
    const flag = { takes, choices: listed?.[1]?.match(/[\w.-]+/g) ?? undefined };
    return [...term.matchAll(/(?:^|, )(-[\w-]+)/g)].map(([, name = '']) => [name, flag] as const);
  });
  return new Map(found);
}

function argumentsOf(help: string) {
  const usage = /^Usage: .*/.exec(help)?.[0].replace('[options]', '') ?? '';
  const all = usage.match(/<.+?>|\[.+?\]/g) ?? [];
  const least = all.filter((one) => one.startsWith('<')).length;
  return { least, most: usage.includes('...') ? Infinity : all.length };
}

function commandBreaks(command: string, old: string, now: string): string[] {
  const [was, is] = [argumentsOf(old), argumentsOf(now)];
  const today = entries(now);
  return [
    ...(is.least > was.least ? [`${command} needs more arguments`] : []),
    ...(is.most < was.most ? [`${command} takes fewer arguments`] : []),
    ...[...entries(old)].flatMap(([name, { takes, choices }]) => {
      const kept = today.get(name);
      if (!kept) return [`${command} ${name} is gone`];
      if (kept.takes !== takes && kept.takes !== 'an optional value') {
        return [`${command} ${name} took ${takes} and takes ${kept.takes}`];
      }
      const lost =
        kept.choices &&
        (choices ?? ['unlisted values']).filter((one) => !kept.choices?.includes(one));
      return (lost ?? []).map((choice) => `${command} ${name} refuses ${choice}`);
    }),
  ];
}

/** The commands, arguments, flags and choices that the old help offers and the new help lacks. */
export function helpBreaks(old: Record<string, string>, now: Record<string, string>): string[] {
  return Object.entries(old).flatMap(([command, help]) =>
    now[command] ? commandBreaks(command, help, now[command]) : [`${command} is gone`],
  );
}
