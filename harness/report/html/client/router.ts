import { find, unpack } from './data.ts';
import { casePane, scrollToStep } from './pane.ts';

/** Keeps the page as its address says: `#case=ID&step=N`, with `vs`, `vs-step` and `line`. */
export function route(): void {
  const [overview, frame] = [find(document, '#overview'), find(document, '#case')];
  const compare = find(frame, '[name=vs]') as HTMLSelectElement;
  const address = () => new URLSearchParams(location.hash.slice(1));
  const paneOf = (side: string, stepKey: string) =>
    casePane(find(frame, `[data-side=${side}]`), (step) => amend(stepKey, String(step)));
  const [left, right] = [paneOf('case', 'step'), paneOf('vs', 'vs-step')];
  let shown: string | null = null;
  let overviewScroll = 0;
  let drawing = Promise.resolve();

  /** Changes the view without adding to the history, so that Back leaves the case. */
  function amend(key: string, value: string) {
    const next = address();
    for (const stale of ['line', key, `${key}-step`]) next.delete(stale);
    if (value) next.set(key, value);
    history.replaceState(null, '', `#${next.toString().replaceAll('%2F', '/')}`);
    redraw(false);
  }

  async function draw(jump: boolean) {
    const wanted = address();
    if (!overview.hidden) overviewScroll = scrollY;
    // A pane must have its final width before it can scroll to its step.
    frame.hidden = false;
    document.body.classList.toggle('two', wanted.has('vs'));
    const two = await right.show(wanted.get('vs'), wanted.get('vs-step'));
    const found = await left.show(wanted.get('case'), wanted.get('step'));
    [overview.hidden, frame.hidden] = [found, !found];
    document.body.classList.toggle('two', found && two);
    compare.value = two ? (wanted.get('vs') ?? '') : '';
    const id = found ? wanted.get('case') : null;
    if (id !== shown) {
      find(found ? frame : overview, 'h1').focus();
      scrollTo(0, found ? 0 : overviewScroll);
    }
    shown = id;
    if (!found || !jump) return;
    const line = wanted.get('line');
    if (line) left.revealLine(line);
    else if (wanted.has('step')) find(frame, '.steps').scrollIntoView();
  }

  // One at a time: unpacking is asynchronous, and a slow case must not overwrite a later one.
  function redraw(jump: boolean) {
    const next = () => draw(jump);
    drawing = drawing.then(next, next);
  }

  compare.addEventListener('change', () => amend('vs', compare.value));
  addEventListener('hashchange', () => redraw(true));
  // A link to the present address changes no hash, yet must still lead there.
  frame.addEventListener('click', ({ target }) => {
    if (target instanceof HTMLAnchorElement && target.href === location.href) redraw(true);
  });
  redraw(true);
}

/** Draws the overview's timelines as their sections open. A step in one leads to its case. */
export function drawStories(): void {
  async function draw(slot: HTMLElement, id: string) {
    const parts = await unpack(id, 'parts');
    slot.innerHTML = parts?.html.timeline ?? '';
    scrollToStep(slot, parts?.opensAt ?? 1);
    slot.onclick = ({ target }) => {
      const { step } = (target as HTMLElement).dataset;
      if (step) location.hash = new URLSearchParams({ case: id, step }).toString();
    };
  }

  for (const story of document.querySelectorAll<HTMLDetailsElement>('.story')) {
    const fill = () => {
      if (!story.open) return;
      for (const slot of story.querySelectorAll<HTMLElement>('[data-timeline-of]:empty')) {
        void draw(slot, slot.dataset.timelineOf ?? '');
      }
    };
    story.addEventListener('toggle', fill);
    fill();
  }
}
