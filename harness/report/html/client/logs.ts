import { find, type MemberLog } from './data.ts';
import { readLogLine } from './log-line.ts';

const PAGE = 200;

export interface LogViewer {
  load: (logs: MemberLog[]) => void;
  /** Turns to the first line logged in a step or after it, or else to the last page. */
  setStep: (step: number) => void;
  /** Scrolls to a place such as `m7:120`. */
  reveal: (place: string) => void;
}

interface Line {
  member: string;
  place: string;
  step: number;
  text: string;
}

export function logViewer(section: HTMLElement): LogViewer {
  const control = (name: string) => find(section, `[name=${name}]`) as HTMLInputElement;
  const list = find(section, '.log');
  let lines: Line[] = [];
  let trimmed = 0;
  let chosenStep = 0;
  let first = 0;

  function matching() {
    const words = control('search').value.toLowerCase();
    const member = control('member').value;
    const [during, trouble] = [control('during').checked, control('trouble').checked];
    return lines.filter(
      (it) =>
        (!member || it.member === member) &&
        (!during || it.step === chosenStep) &&
        it.text.toLowerCase().includes(words) &&
        (!trouble || readLogLine(it.text).level !== 'info'),
    );
  }

  function row({ place, text }: Line) {
    const { level, lead, message, fields } = readLogLine(text);
    const make = (tag: string, ...children: (Node | string)[]) => {
      const element = document.createElement(tag);
      element.append(...children);
      return element;
    };
    const body = make('span', `${lead} `, make('b', message), ` ${fields}`);
    return Object.assign(make('div', make('span', place), body), { className: level });
  }

  function draw(from: number) {
    const found = matching();
    first = Math.max(0, from);
    const shown = found.slice(first, first + PAGE);
    list.replaceChildren(...shown.map(row));
    list.scrollTop = 0;
    control('earlier').disabled = first === 0;
    control('later').disabled = first + PAGE >= found.length;
    const range = `Lines ${first + 1} to ${first + shown.length} of ${found.length}.`;
    const cut = ` To keep this page small, ${trimmed} of ${trimmed + lines.length} lines were trimmed; the whole logs are beside the record.`;
    find(section, '[role=status]').textContent =
      (shown.length > 0 ? range : 'No lines.') + (trimmed > 0 ? cut : '');
  }

  function load(logs: MemberLog[]) {
    const all = logs.flatMap(({ member, lines, ends }) =>
      lines.map((text, index) => {
        const step = (ends.find((it) => it.count > index) ?? ends.at(-1))?.step ?? 1;
        return { member, place: `${member}:${index + 1}`, step, text };
      }),
    );
    lines = all.filter((it): it is Line => it.text !== null);
    lines.sort((a, b) => a.step - b.step);
    trimmed = all.length - lines.length;
    const members = logs.map((it) => new Option(it.member, it.member));
    control('member').replaceChildren(new Option('All members', ''), ...members);
  }

  function reveal(place: string) {
    control('search').value = '';
    control('member').value = place.replace(/:\d+$/, '');
    control('during').checked = control('trouble').checked = false;
    const index = matching().findIndex((it) => it.place === place);
    draw(index - PAGE / 2);
    const line = list.children[index - first];
    line?.setAttribute('aria-current', 'true');
    list.focus();
    line?.scrollIntoView({ block: 'center' });
  }

  section.addEventListener('input', () => draw(0));
  control('earlier').addEventListener('click', () => draw(first - PAGE));
  control('later').addEventListener('click', () => draw(first + PAGE));
  return {
    load,
    reveal,
    setStep(step) {
      chosenStep = step;
      const found = matching();
      const index = found.findIndex((it) => it.step >= step);
      draw(index >= 0 ? index : found.length - PAGE);
    },
  };
}
