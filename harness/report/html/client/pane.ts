import { type CaseParts, find, unpack } from './data.ts';
import { logViewer } from './logs.ts';

export interface Pane {
  /** Shows a case at a step, by default its most telling one. False if there is no such case. */
  show: (id: string | null, step: string | null) => Promise<boolean>;
  revealLine: (place: string) => void;
}

/** One case on the page. It reports a choice of step, and leaves it to the address to say so. */
export function casePane(pane: HTMLElement, choose: (step: number) => void): Pane {
  const logs = logViewer(find(pane, '.logs'));
  let shown: { id: string; parts: CaseParts } | undefined;
  let step = 1;

  async function load(id: string) {
    const [parts, lines] = await Promise.all([unpack(id, 'parts'), unpack(id, 'logs')]);
    if (!parts) return undefined;
    for (const [name, html] of Object.entries(parts.html)) {
      find(pane, `[data-part=${name}]`).innerHTML = html;
    }
    logs.load(lines ?? []);
    return { id, parts };
  }

  async function show(id: string | null, wanted: string | null) {
    if (id !== shown?.id) shown = id ? await load(id) : undefined;
    pane.hidden = !shown;
    if (!shown) return false;
    const { steps, opensAt } = shown.parts;
    step = steps[Number(wanted) - 1] ? Number(wanted) : opensAt;
    find(pane, '.step-body').innerHTML = steps[step - 1] ?? '';
    (find(pane, '[name=step]') as HTMLSelectElement).value = String(step);
    pane.querySelector('.chosen')?.classList.remove('chosen');
    pane.querySelector(`[data-step="${step}"]`)?.classList.add('chosen');
    scrollToStep(pane, step);
    logs.setStep(step);
    return true;
  }

  function move(by: number) {
    if (shown?.parts.steps[step + by - 1]) choose((step += by));
  }

  pane.addEventListener('click', ({ target }) => {
    const { dataset } = target as HTMLElement;
    if (dataset.step) choose(Number(dataset.step));
    if (dataset.move) move(Number(dataset.move));
  });
  pane.addEventListener('change', ({ target }) => {
    const { name, value } = target as HTMLSelectElement;
    if (name === 'step') choose(Number(value));
  });
  find(pane, '[data-part=timeline]').addEventListener('keydown', (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(by);
  });
  return { show, revealLine: logs.reveal };
}

/** Brings a step into view in a timeline that is wider than the screen, and moves nothing else. */
export function scrollToStep(within: HTMLElement, step: number): void {
  const column = within.querySelector(`[data-step="${step}"]`);
  const scroller = column?.closest('.scroll');
  if (!column || !scroller) return;
  const [inner, outer] = [column.getBoundingClientRect(), scroller.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right) {
    scroller.scrollLeft += inner.right - outer.right + 16;
  }
}
