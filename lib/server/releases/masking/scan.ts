import { SCAN_KINDS, type ScanHit } from '@/lib/core/release/scan';
import {
  mayReshare,
  type ReleaseEntry,
  type ReleaseFacts,
  type ReleaseInput,
} from '../writer/input';
import { detect, type Detection } from './detect';
import { mapLabelText, mapText } from './map-text';
import { namePatterns } from './masker';
import {
  distinctMasks,
  maskedValues,
  memberMasks,
  needsScan,
  valueId,
  valueMask,
  type Mask,
  type Person,
} from './masks';
import { createRedactor } from './redact';
import { matchesOf } from './spellings';
import { withholdTrace } from './withhold';

type Place = ScanHit['places'][number];

const PLACES_SHOWN = 3;
/** The fields of a project's facts in which the team writes freely. */
const TEAM_PROSE = new Set(['notes', 'reason', 'name', 'description']);
const SECRET_KEY = /(passw(or)?d|secret|key|token)$/i;

/** Enough of a value to recognise it, without showing a whole secret. */
export function preview({ kind, value }: Detection): string {
  if (kind === 'email' || kind === 'name') return value;
  if (kind === 'private_key') return `${/^-+[A-Z ]+-+/.exec(value)?.[0]}…`;
  return `${value.slice(0, Math.min(8, value.length / 3))}… (${value.length} characters)`;
}

/** Collects the distinct secrets, addresses and members' names in what a release would hold. */
export class Scanner {
  private readonly found = new Map<string, { hit: ScanHit; lastRun: string }>();
  /** For the guideline and corrections, in which a first name alone is seldom a member's. */
  private readonly names: RegExp[];
  /** For the team's own words, since colleagues call each other by one name. */
  private readonly namesAndParts: RegExp[];

  constructor(private readonly people: Person[] = []) {
    const names = people.map(({ name }) => name.trim());
    const parts = names.flatMap((name) => name.match(/\p{Lu}[\p{L}\p{M}'’-]*/gu) ?? []);
    const longEnough = (name: string): boolean => name.length > 2;
    this.names = namePatterns(names.filter(longEnough));
    this.namesAndParts = namePatterns([...names, ...parts].filter(longEnough));
  }

  addFacts(facts: ReleaseFacts): void {
    const { project, notes, publication, guideline, batches, exclusions, taxonomies } = facts;
    const terms = facts.sources.flatMap(({ name, credit, licence }) => [name, credit, licence]);
    const written = {
      project,
      terms,
      notes,
      publication,
      guideline,
      batches,
      exclusions,
      taxonomies,
    };
    const place: Place = { run: '', sourceId: '', field: 'project' };
    mapText(written, (text, key) => {
      const names = key === 'text' ? this.names : TEAM_PROSE.has(key) ? this.namesAndParts : [];
      return this.read(text, key, place, names);
    });
  }

  add(entry: ReleaseEntry): void {
    const shared = mayReshare(entry.run.source) ? entry : withholdTrace(entry);
    const { steps, source, ...head } = shared.run;
    const place = { run: head.id, sourceId: head.sourceId };
    mapText(head, (text, key) => this.read(text, key, { ...place, field: 'run' }));
    for (const step of steps) {
      const inStep: Place = { ...place, field: 'step', step: step.number };
      mapText(step, (text, key) => this.read(text, key, inStep));
    }
    for (const label of [shared.final ?? {}, ...shared.reviews, ...shared.rulings]) {
      mapLabelText(label, (text, key, wording) => {
        const names = wording === 'rewrite' ? this.names : wording ? [] : this.namesAndParts;
        return this.read(text, key, { ...place, field: 'label' }, names);
      });
    }
  }

  /** The gravest kinds first, then the most frequent. */
  hits(): ScanHit[] {
    const rank = (hit: ScanHit): number => Object.keys(SCAN_KINDS).indexOf(hit.kind);
    return [...this.found.values()]
      .map(({ hit }) => hit)
      .sort((a, b) => rank(a) - rank(b) || b.occurrences - a.occurrences);
  }

  /** The masks, with the value behind each picked hit and each value that a kind covers. */
  resolve(masks: Mask[]): Mask[] {
    const picked = new Set(masks.filter(({ origin }) => origin === 'picked').map(({ key }) => key));
    const kinds = masks.filter(({ origin }) => origin === 'kind');
    const exceptions = new Map(kinds.map(({ kind, keep }) => [kind, new Set(keep)]));
    const found = [...this.found].flatMap(([value, { hit }]) => {
      if (picked.has(hit.id)) return [valueMask('picked', hit.kind, value)];
      const covered = exceptions.get(hit.kind)?.has(hit.id) === false;
      return covered ? [valueMask('found', hit.kind, value)] : [];
    });
    return distinctMasks([...masks, ...found, ...memberMasks(this.people)]);
  }

  /** The ids of the hits that these masks would hide. */
  hiddenBy(masks: Mask[]): Set<string> {
    const redactor = createRedactor(maskedValues(this.resolve(masks)));
    const hidden = [...this.found].filter(([value, { hit }]) => redactor.hides({ ...hit, value }));
    return new Set(hidden.map(([, { hit }]) => hit.id));
  }

  /** Records what one text holds, and gives it back unchanged. */
  private read(text: string, key: string, place: Place, names: RegExp[] = []): string {
    const withKey = SECRET_KEY.test(key) ? `${key}="${text}"` : text;
    for (const detection of detect(withKey)) this.record(detection, place);
    let rest = text;
    for (const pattern of names) {
      for (const [value] of matchesOf(rest, pattern)) this.record({ kind: 'name', value }, place);
      rest = rest.replace(pattern, ' ');
    }
    return text;
  }

  private record({ kind, value: slice }: Detection, place: Place): void {
    let known = this.found.get(slice);
    if (!known) {
      // A match is a view into its text, and keeping it would keep the whole step in memory.
      const value = structuredClone(slice);
      const id = valueId(value);
      const hit = { id, kind, preview: preview({ kind, value }), occurrences: 0, runs: 0 };
      known = { hit: { ...hit, places: [] }, lastRun: '\0' };
      this.found.set(value, known);
    }
    known.hit.occurrences++;
    if (known.lastRun === place.run) return;
    known.lastRun = place.run;
    if (place.run) known.hit.runs++;
    if (known.hit.places.length < PLACES_SHOWN) known.hit.places.push(place);
  }
}

type Scanned = Pick<ReleaseInput, 'people' | 'entries'> & { facts?: ReleaseFacts };

export async function scanRelease(input: Scanned): Promise<Scanner> {
  const scanner = new Scanner(input.people);
  if (input.facts) scanner.addFacts(input.facts);
  for await (const entry of input.entries()) scanner.add(entry);
  return scanner;
}

/** The masks with every value that they stand for. It reads the runs only if it has to. */
export async function resolveMasks(input: Scanned, masks: Mask[]): Promise<Mask[]> {
  return (needsScan(masks) ? await scanRelease(input) : new Scanner(input.people)).resolve(masks);
}
