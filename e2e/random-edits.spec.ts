import { expect, test, type Locator, type Page } from '@playwright/test';
import fc from 'fast-check';
import { answerSchema, type Draft } from '@/lib/core/labels/answer';
import { className } from '@/lib/core/labels/compare-classes';
import { LUCK_NAMES, VERDICT_NAMES } from '@/lib/core/labels/names';
import { openForm } from './support/answer-form';
import { press } from './support/pages';

const KEYS = 'j j j k d d c x u 1 4 + - f ] [ > ! < a b Shift+F Shift+W Control+z Control+y';
const edits = fc.array(
  fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...KEYS.split(' ')) },
    {
      weight: 1,
      arbitrary: fc.record({
        on: fc.constantFrom(
          'textarea',
          'input:is([type=radio], [type=checkbox])',
          '[title^=Remove]',
          '[aria-expanded]',
        ),
        pick: fc.nat(),
      }),
    },
  ),
  { minLength: 20, maxLength: 30 },
);
const on = fc.boolean();
const parts = fc.record({
  findings: on,
  lifecycle: on,
  subgoals: on,
  criticalNodes: on,
  quality: on,
  correction: on,
});

/** The answer as a person would read it off the form, knowing nothing of the draft. */
function readForm(form: Locator) {
  return form.evaluate((root) => {
    const all = (within: Element, selector: string) => [
      ...within.querySelectorAll<HTMLInputElement>(selector),
    ];
    const named = (within: Element, label: string) => all(within, `[aria-label^="${label}"]`);
    const value = (within: Element, label: string) => named(within, label)[0]?.value || undefined;
    const choice = (within: Element, label: string) => {
      const text = named(within, label)[0]
        ?.querySelector(':checked')
        ?.closest('label')
        ?.cloneNode(true) as Element | undefined;
      text?.querySelector('kbd')?.remove();
      return text?.textContent.trim().toLowerCase();
    };
    const numbers = (within: Element, pattern: RegExp) =>
      [...within.textContent.matchAll(pattern)].map((match) => Number(match[1]));
    return {
      verdict: choice(root, 'Verdict'),
      steps: numbers(named(root, 'Marked steps')[0]!, /Step (\d+)/g),
      class: choice(root, 'Failure class'),
      shouldHave: value(root, 'What should have happened'),
      reason: value(root, 'Why'),
      confidence: choice(root, 'Confidence'),
      actor: all(root, 'label > select')[0]?.value,
      correction: root.querySelector('blockquote')?.textContent,
      quality: [choice(root, 'Process quality'), choice(root, 'Outcome quality')],
      luck: all(root, '[type=checkbox]:checked').map((box) => box.closest('label')!.textContent),
      subgoals: named(root, 'Subgoal name').map((name) => {
        const card = name.parentElement!.parentElement!;
        return [
          name.value,
          ...all(card, '[type=number]').map((end) => end.valueAsNumber),
          choice(card, 'Subgoal result') === 'met',
        ];
      }),
      nodes: named(root, 'Kind of node').map((kind) => {
        const card = kind.parentElement!.parentElement!;
        return [numbers(card, /Step (\d+)/g)[0], kind.value, choice(card, 'Judgement') === 'sound'];
      }),
      findings: named(root, 'Finding on step').map((card) => ({
        step: numbers(card, /Step (\d+)/g)[0],
        description: value(card, 'What went wrong'),
        actor: /Actor: (\w+ blames)/.exec(card.textContent)?.[1],
        impact: choice(card, 'Impact'),
        severity: choice(card, 'Severity'),
        spreadTo: numbers(card, /Spread to step (\d+)/g),
        impactAt: numbers(card, /Final impact at step (\d+)/g)[0],
        recoveredAt: numbers(card, /Recovered at step (\d+)/g)[0],
      })),
    };
  });
}

/** A stored answer in the same terms. A field that is not named here stays, and so fails the test. */
function asRead(answer: Draft) {
  const {
    verdict,
    failureClass,
    taxonomy,
    correction,
    processQuality,
    outcomeQuality,
    luck,
    subgoals,
    criticalNodes,
    findings,
    ...rest
  } = answer;
  return {
    ...rest,
    verdict: VERDICT_NAMES[verdict!].toLowerCase(),
    class: className({ failureClass, taxonomy })?.toLowerCase(),
    correction: correction?.text,
    quality: [processQuality?.toString(), outcomeQuality?.toString()],
    luck: (luck ?? []).map((flag) => LUCK_NAMES[flag]),
    subgoals: (subgoals ?? []).map(({ name, from, to, met }) => [name, from, to, met]),
    nodes: (criticalNodes ?? []).map(({ step, kind, sound }) => [step, kind, sound]),
    findings: findings.map((finding) => ({ spreadTo: [], ...finding, credit: undefined })),
  };
}

/** Gives the answer whatever it still needs in order to be submitted. */
async function complete(page: Page, form: Locator, as: string) {
  const first = await readForm(form);
  if (!first.verdict || (first.verdict === 'compound' && first.steps.length < 2))
    await press(page, 'd');
  if (as === 'ruling') return;
  const now = await readForm(form);
  if (!now.confidence) await press(page, '=');
  if (now.steps.length && !now.class) await press(page, '2');
  if (now.steps.length && !now.shouldHave)
    await form.getByLabel('What should have happened').fill('Needed');
}

for (const as of ['review', 'ruling'] as const) {
  test(`after random edits, the stored ${as} is the one on screen`, async ({ page }) => {
    test.slow();
    const property = fc.asyncProperty(parts, edits, async (policy, sequence) => {
      const { form, submit } = await openForm(page, as, policy);
      for (const [at, edit] of sequence.entries()) {
        if (typeof edit === 'string') {
          await press(page, edit);
          const opened =
            edit === 'Shift+W'
              ? await form.getByRole('heading', { name: 'Correction' }).count()
              : 0;
          if (opened) await expect(page.getByLabel('Corrected text')).toBeFocused();
        } else {
          const controls = form.locator(edit.on).filter({ visible: true });
          const count = await controls.count();
          if (count) await controls.nth(edit.pick % count).click();
        }
        if (await page.locator(':is(textarea, input:not([type])):focus').count()) {
          await page.keyboard.insertText(`text ${at}`);
          await press(page, 'Escape');
        }
      }
      await complete(page, form, as);
      const shown = await readForm(form);
      expect(asRead(answerSchema.parse(await submit()))).toEqual(shown);
    });
    await fc.assert(property, { seed: 11, numRuns: 6, endOnFailure: true });
  });
}
