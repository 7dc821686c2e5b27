import type { VNode } from 'preact';
import type { Palette } from '../palette.ts';
import { BAR, Glyph, Stripe } from './glyphs.tsx';
import type { Lane } from './lanes.ts';
import type { Layout } from './layout.ts';
import { middleOf, type Span } from './spans.ts';
import type { Timeline } from './timeline.ts';

interface Props {
  timeline: Timeline;
  layout: Layout;
}

/** The rows' names, which stay put while the plot scrolls. */
export function Names({ timeline, layout }: Props): VNode {
  const note = (y: number, text: string) => (
    <text class="faint" y={y}>
      {text}
    </text>
  );
  return (
    <>
      {note(layout.top - 9, 'step')}
      {timeline.lanes.map(({ member }, index) => (
        <text class="strong" y={layout.laneY(index)}>
          {member}
        </text>
      ))}
      {note(layout.clusterY, 'cluster version')}
      {timeline.wrongLists.length > 0 && note(layout.listsY, 'member lists')}
    </>
  );
}

export function Plot({ timeline, layout, palette }: Props & { palette: Palette }): VNode {
  const props = { timeline, layout };
  return (
    <>
      <Axis {...props} />
      <MilestoneLines {...props} />
      {timeline.lanes.map((lane, index) => (
        <Bars lane={lane} y={layout.laneY(index)} layout={layout} palette={palette} />
      ))}
      {timeline.clusterVersions.map((it) => (
        <Bar span={it} kind="cluster" y={layout.clusterY} layout={layout} />
      ))}
      {timeline.wrongLists.map((it) => (
        <Bar span={{ ...it, value: '≠' }} kind="wrong" y={layout.listsY} layout={layout} />
      ))}
      <Snapshots {...props} />
      {timeline.lanes.map(({ signs }, index) =>
        signs.map(({ at, sign }) => <Glyph name={sign} x={layout.x(at)} y={layout.laneY(index)} />),
      )}
      <MilestoneLabels {...props} />
    </>
  );
}

function Axis({ timeline: { phases, steps, reached }, layout }: Props) {
  const { x, box, top, bottom } = layout;
  const every = layout.letters(1) >= 3 ? 1 : 5;
  const unreached = { from: reached, to: steps.length };
  return (
    <>
      {phases.map((phase) => (
        <>
          <rect class="phase" {...box(phase)} y={0} height={22} />
          <line class="rule" x1={x(phase.from)} x2={x(phase.from)} y1={0} y2={bottom} />
          <text class="strong" x={x(phase.from)} dx={5} y={11}>
            {shorten(phase.value, layout.letters(phase.to - phase.from))}
          </text>
        </>
      ))}
      {steps
        .filter(({ number }) => number % every === 0 || number === 1)
        .map(({ number }) => (
          <text class="faint middle" x={x(middleOf(number))} y={top - 9}>
            {number}
          </text>
        ))}
      {reached < steps.length && (
        <>
          <rect class="unreached" {...box(unreached)} y={top} height={bottom - top} />
          <text class="faint middle" x={x((reached + steps.length) / 2)} y={top + 17}>
            {layout.letters(steps.length - reached) >= 11 && 'not reached'}
          </text>
        </>
      )}
    </>
  );
}

function shorten(text: string, letters: number): string {
  if (text.length <= letters) return text;
  // Cut between words: half of a version reads as another version.
  const words = text.slice(0, Math.max(0, letters)).replace(/\S*$/, '').trimEnd();
  return words && `${words}…`;
}

interface BarProps {
  span: Span;
  kind: string;
  y: number;
  layout: Layout;
}

function Bar({ span, kind, y, layout }: BarProps) {
  const fits = span.value.length <= Math.max(1, layout.letters(span.to - span.from));
  return (
    <>
      <rect class={`bar ${kind}`} {...layout.box(span)} y={y - BAR / 2} height={BAR} rx={3} />
      {fits && (
        <text class="middle" x={layout.x((span.from + span.to) / 2)} y={y}>
          {span.value}
        </text>
      )}
    </>
  );
}

function Bars({
  lane,
  y,
  layout,
  palette,
}: {
  lane: Lane;
  y: number;
  layout: Layout;
  palette: Palette;
}) {
  const stripes = (down: boolean) =>
    lane.overlays
      .filter((it) => (it.value === 'down') === down)
      .map((it) => <Stripe kind={it.value} {...layout.box(it)} y={y} />);
  return (
    <g data-member={lane.member}>
      <line class="rule faint" x1={0} x2="100%" y1={y} y2={y} />
      {stripes(true)}
      {lane.lives.map((it) => (
        <rect
          class={`bar ${palette(it.value)}`}
          {...layout.box(it)}
          y={y - BAR / 2}
          height={BAR}
          rx={3}
        />
      ))}
      {stripes(false)}
      {lane.lives.map((it) => versionLabel(lane, it, y, layout))}
      {lane.overlays
        .filter((it) => it.value === 'leader')
        .map((it) => (
          <Glyph name="leader" x={layout.x(it.from)} y={y - BAR / 2} />
        ))}
    </g>
  );
}

/** In the bar's longest stretch that no sign covers, or else before the member's first bar. */
function versionLabel({ signs, lives }: Lane, life: Span, y: number, layout: Layout) {
  const cuts = signs.filter(({ at }) => at >= life.from && at <= life.to).map((it) => it.at);
  const edges = [life.from, ...cuts, life.to].sort((a, b) => a - b);
  const [room = life] = edges
    .slice(1)
    .map((to, index) => ({ from: edges[index] ?? to, to }))
    .sort((a, b) => b.to - b.from - (a.to - a.from));
  const fits = (steps: number) => layout.letters(steps) > life.value.length;
  if (fits(room.to - room.from)) {
    return (
      <text class="middle" x={layout.x((room.from + room.to) / 2)} y={y}>
        {life.value}
      </text>
    );
  }
  if (life !== lives[0] || !fits(life.from - 1)) return undefined;
  return (
    <text class="end halo" x={layout.x(life.from - 1)} dx={-4} y={y}>
      {life.value}
    </text>
  );
}

function Snapshots({ timeline: { lanes, snapshots }, layout }: Props) {
  const laneOf = (member: string) => lanes.findIndex((it) => it.member === member);
  return snapshots.map(({ step, from, member }) => {
    if (laneOf(from) < 0 || laneOf(member) < 0) return undefined;
    const x = layout.x(middleOf(step));
    const [start, end] = [layout.laneY(laneOf(from)), layout.laneY(laneOf(member))];
    const tip = end - (Math.sign(end - start) * BAR) / 2;
    return (
      <g class="snapshot">
        <circle cx={x} cy={start} r={3} />
        <line x1={x} x2={x} y1={start} y2={tip} />
        <Glyph name="snapshot" x={x} y={tip} upsideDown={end < start} />
      </g>
    );
  });
}

function MilestoneLines({ timeline, layout }: Props) {
  return timeline.milestones.map(({ step, kind }, index) => {
    const x = layout.x(middleOf(step));
    const top = kind === 'no-return' ? layout.clusterY : layout.top;
    return (
      <line class={`milestone m-${kind}`} x1={x} x2={x} y1={top} y2={layout.milestoneY(index)} />
    );
  });
}

function MilestoneLabels({ timeline, layout }: Props) {
  return timeline.milestones.map(({ step, kind, text }, index) => {
    const [x, y] = [layout.x(middleOf(step)), layout.milestoneY(index)];
    const label = `Step ${step}: ${text}`;
    const left = layout.letters(step - 1) > label.length || step > timeline.steps.length / 2;
    return (
      <>
        <text class={`strong halo m-${kind} ${left ? 'end' : ''}`} x={x} dx={left ? -14 : 14} y={y}>
          {label}
        </text>
        <Glyph name={kind} x={x} y={y} />
      </>
    );
  });
}
