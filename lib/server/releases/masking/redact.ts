import { findingSchema, type Evidence } from '@/lib/core/labels/finding';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { countPoints, slicePoints } from '@/lib/core/reading/code-points';
import type { Step } from '@/lib/core/trace/step';
import { partText, stepText } from '@/lib/core/trace/text';
import type { ReleaseEntry, ReleaseFacts } from '../writer/input';
import type { Detection } from './detect';
import { mapLabelText, mapText } from './map-text';
import { createMasker, type Masker } from './masker';
import { mapLabels } from './withhold';

/** A quotation may hold only half of a secret, so it is cut afresh from the masked step. */
function requote(evidence: Evidence, before?: Step, after?: Step): Evidence {
  const { part = 0, start, end } = evidence;
  const atOffsets = (step?: Step): string | undefined => {
    const quoted = step?.parts[part];
    return quoted && slicePoints(partText(quoted), start ?? 0, end ?? Infinity);
  };
  if (start !== undefined && atOffsets(before) === evidence.quote) {
    return { ...evidence, quote: atOffsets(after) ?? '' };
  }
  for (const [index, part] of before?.parts.entries() ?? []) {
    const masked = after?.parts[index];
    if (!masked || partText(masked) === partText(part)) continue;
    const at = partText(part).indexOf(evidence.quote);
    if (at < 0) continue;
    const from = countPoints(partText(part).slice(0, at));
    const quote = slicePoints(partText(masked), from, from + countPoints(evidence.quote));
    return { ...evidence, quote };
  }
  return evidence;
}

/** A pseudonym stays whole, since it joins a finding to its review. */
function maskCredit(credit: string | undefined, mask: Masker): string | undefined {
  return credit?.replace(/(?<=:).*/s, mask);
}

/** The id of a class is made from its name. Ids have to stay distinct, so it is replaced whole. */
function idMasker(mask: Masker): Masker {
  const ids = new Map<string, string>();
  return (id) => {
    const holdsValue = [id, id.replace(/[_-]/g, ' ')].some((text) => mask(text) !== text);
    if (holdsValue && !ids.has(id)) ids.set(id, `masked_${ids.size + 1}`);
    return ids.get(id) ?? id;
  };
}

function maskTaxonomy(taxonomy: Taxonomy, mask: Masker, maskId: Masker): Taxonomy {
  const classes = taxonomy.classes.map((each) => ({
    ...mapText(each, mask),
    id: maskId(each.id),
    mapsTo: each.mapsTo && maskId(each.mapsTo),
  }));
  return { ...mapText(taxonomy, mask), id: maskId(taxonomy.id), classes };
}

interface Redactor {
  /** Whether the masks cover the whole of a value. */
  hides(found: Detection): boolean;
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
  const [inTraces, inLabels] = [createMasker(values), createMasker(values, names)];
  const maskId = idMasker(inLabels);

  /** For a quotation or a correction, which starts as the trace's own text. */
  function maskCopy(text: string, steps: Step[]): string {
    const masked = inLabels(text);
    if (masked === inTraces(text)) return masked;
    const added = names.filter((name) => {
      const mask = createMasker([], [name]);
      return steps.every((step) => mask(stepText(step)) === stepText(step));
    });
    return createMasker(values, added)(text);
  }

  return {
    hides: ({ kind, value }) => /^█+$/.test((kind === 'name' ? inLabels : inTraces)(value)),
    facts: ({ notes, guideline, batches, exclusions, taxonomies, ...rest }) => ({
      ...rest,
      project: inTraces(rest.project),
      // A member who is named as the creator is meant to be known.
      publication: mapText(rest.publication, (text, key) =>
        key === 'date' ? text : inTraces(text),
      ),
      sources: mapText(rest.sources, inTraces),
      taxonomies: taxonomies.map((taxonomy) => maskTaxonomy(taxonomy, inLabels, maskId)),
      ...mapText({ notes, guideline, batches, exclusions }, inLabels),
    }),
    entry(entry) {
      if (chosen.length === 0) return entry;
      let redacted = false;
      const run = mapText(entry.run, (text, key) => {
        const masked = inTraces(text);
        // A masked credit leaves the trace itself as it was.
        redacted ||= masked !== text && !(key === 'credit' && text === entry.run.source.credit);
        return masked;
      });
      const placement = mapText(entry.placement, inTraces);
      return mapLabels({ ...entry, run, placement, redacted }, (label) => {
        const findings = label.findings.map((finding) => ({
          ...mapLabelText(finding, inLabels, findingSchema),
          category: finding.category && maskId(finding.category),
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
          ...mapLabelText(label, inLabels),
          failureClass: label.failureClass && maskId(label.failureClass),
          taxonomy: label.taxonomy && maskId(label.taxonomy),
          findings,
          correction,
          source: inTraces(label.source),
        };
      });
    },
  };
}
