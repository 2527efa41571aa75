import type { Evidence } from '@/lib/core/labels/finding';
import type { Source } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';
import { partText, stepText } from '@/lib/core/trace/text';
import type { Detection } from './detect';
import type { ReleaseEntry, ReleaseFacts } from './input';
import { anyOf, mapText } from './map-text';
import { namePatterns } from './member-names';
import { mapLabels } from './withhold';

type Mask = (text: string) => string;

/** One block for each code point, so that offsets into the text still hold. */
const blocks: Mask = (text) => '█'.repeat([...text].length);

/** Masks each value wherever it stands, also where nothing around it shows it to be a secret. */
function masker(values: string[], names: string[] = []): Mask {
  const spellings = [...new Set(values.flatMap((v) => [v, JSON.stringify(v).slice(1, -1)]))];
  const pattern = (texts: string[], flags: string): RegExp | null =>
    texts.length ? new RegExp(anyOf(texts), flags) : null;
  const addresses = pattern(
    spellings.filter((text) => text.includes('@')),
    'gi',
  );
  const others = pattern(
    spellings.filter((text) => !text.includes('@')),
    'g',
  );
  const people = namePatterns(names);
  return (text) => {
    const spans = [text.includes('@') ? addresses : null, others, ...people].flatMap(
      (expression) => (expression ? [...text.matchAll(expression)] : []),
    );
    let masked = '';
    let done = 0;
    for (const { 0: match, index } of spans.sort((a, b) => a.index - b.index)) {
      const [start, end] = [Math.max(index, done), Math.max(index + match.length, done)];
      masked += text.slice(done, start) + blocks(text.slice(start, end));
      done = end;
    }
    return done ? masked + text.slice(done) : text;
  };
}

/** A quotation may hold only half of a secret, so it is cut afresh from the masked step. */
function requote(evidence: Evidence, before?: Step, after?: Step): Evidence {
  const { part = 0, start, end } = evidence;
  const atOffsets = (step?: Step): string | undefined => {
    const quoted = step?.parts[part];
    return quoted && [...partText(quoted)].slice(start, end).join('');
  };
  if (start !== undefined && atOffsets(before) === evidence.quote) {
    return { ...evidence, quote: atOffsets(after) ?? '' };
  }
  for (const [index, part] of before?.parts.entries() ?? []) {
    const masked = after?.parts[index];
    if (!masked || partText(masked) === partText(part)) continue;
    const at = partText(part).indexOf(evidence.quote);
    if (at < 0) continue;
    const from = [...partText(part).slice(0, at)].length;
    const quote = [...partText(masked)].slice(from, from + [...evidence.quote].length).join('');
    return { ...evidence, quote };
  }
  return evidence;
}

function maskSource(source: Source, mask: Mask): Source {
  return { ...mapText(source, mask), credit: source.credit && mask(source.credit) };
}

/** A pseudonym stays whole, since it joins a finding to its review. */
function maskCredit(credit: string | undefined, mask: Mask): string | undefined {
  return credit?.replace(/(?<=:).*/s, mask);
}

export interface Redactor {
  entry(entry: ReleaseEntry): ReleaseEntry;
  facts(facts: ReleaseFacts): ReleaseFacts;
}

/**
 * A member's name is masked in what the team wrote; everything else is masked everywhere. A name
 * that a label takes from the trace stays, since a gap there would show that it is a member's.
 */
export function createRedactor(chosen: Detection[]): Redactor {
  const values = chosen.filter(({ kind }) => kind !== 'name').map(({ value }) => value);
  const names = chosen.filter(({ kind }) => kind === 'name').map(({ value }) => value);
  const [inTraces, inLabels] = [masker(values), masker(values, names)];

  /** For a quotation or a correction, which starts as the trace's own text. */
  function maskCopy(text: string, steps: Step[]): string {
    const masked = inLabels(text);
    if (masked === inTraces(text)) return masked;
    const trace = steps.map(stepText).join('\n');
    const added = names.filter((name) => !namePatterns([name]).some((each) => each.test(trace)));
    return masker(values, added)(text);
  }

  return {
    facts: ({ notes, guideline, batches, exclusions, taxonomies, ...rest }) => ({
      ...rest,
      project: inTraces(rest.project),
      sources: rest.sources.map((source) => maskSource(source, inTraces)),
      ...mapText({ notes, guideline, batches, exclusions, taxonomies }, inLabels),
    }),
    entry(entry) {
      if (chosen.length === 0) return entry;
      let redacted = false;
      const run = mapText(entry.run, (text) => {
        const masked = inTraces(text);
        redacted ||= masked !== text;
        return masked;
      });
      run.source = maskSource(entry.run.source, inTraces);
      const placement = mapText(entry.placement, inTraces);
      return mapLabels({ ...entry, run, placement, redacted }, (label) => {
        const findings = label.findings.map((finding) => ({
          ...mapText(finding, inLabels),
          credit: maskCredit(finding.credit, inTraces),
          evidence: finding.evidence?.map((evidence) => {
            const index = (evidence.step ?? finding.step) - 1;
            const cut = requote(evidence, entry.run.steps[index], run.steps[index]);
            return { ...cut, quote: maskCopy(cut.quote, run.steps) };
          }),
        }));
        const correction = label.correction && {
          ...label.correction,
          text: maskCopy(label.correction.text, run.steps),
        };
        return {
          ...mapText(label, inLabels),
          findings,
          correction,
          source: inTraces(label.source),
        };
      });
    },
  };
}
