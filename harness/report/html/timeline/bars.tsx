import type { VNode } from 'preact';
import { minorOf } from '../../../model/version.ts';
import type { Palette } from '../palette.ts';
import { BAR, Glyph, Stripe } from './glyphs.tsx';
import type { Lane } from './lanes.ts';
import type { Layout } from './layout.ts';
import type { Span } from './spans.ts';
import type { Timeline } from './timeline.ts';

const TINY_LINE = 8;

interface BarProps {
  span: Span;
  kind: string;
  y: number;
  layout: Layout;
}

function Box({ span, kind, y, layout }: BarProps) {
  return <rect class={`bar ${kind}`} {...layout.box(span)} y={y - BAR / 2} height={BAR} rx={3} />;
}

/** A bar with its value in it. */
export function Bar(props: BarProps): VNode {
  const { span, y, layout } = props;
  return (
    <>
      <Box {...props} />
      <text class="middle" x={layout.x((span.from + span.to) / 2)} y={y}>
        {span.value}
      </text>
    </>
  );
}

/** Each version has the colour of its first release in the case. A short bar gets small print. */
export function ClusterBars({ timeline, layout, palette }: Omit<LaneProps, 'lane'>): VNode {
  const releases = timeline.lanes.flatMap((lane) => lane.lives.map((it) => it.value));
  const y = layout.clusterY;
  return (
    <g class="cluster-versions">
      {timeline.clusterVersions.map((span) => {
        const release = releases.find((it) => minorOf(it) === span.value);
        const props = { span, y, layout, kind: release ? palette(release) : 'plain' };
        if (span.value.length <= layout.letters(span.to - span.from)) return <Bar {...props} />;
        const lines = span.value.replace('not decided', '?').split(' / ');
        return [
          <Box {...props} />,
          lines.map((line, index) => (
            <text
              class="middle tiny"
              x={layout.x((span.from + span.to) / 2)}
              y={y + (index - (lines.length - 1) / 2) * TINY_LINE}
            >
              {line}
            </text>
          )),
        ];
      })}
    </g>
  );
}

interface LaneProps {
  timeline: Timeline;
  lane: Lane;
  layout: Layout;
  palette: Palette;
}

export function MemberBars({ timeline, lane, layout, palette }: LaneProps): VNode {
  const index = timeline.lanes.indexOf(lane);
  const y = layout.laneY(index);
  const leads = lane.overlays.filter((it) => it.value === 'leader');
  const arrows = timeline.snapshots.filter(
    (it) => (it.sender - index) * (it.receiver - index) <= 0,
  );
  const obstacles = [
    ...[...lane.signs, ...arrows].map((it) => it.at),
    ...leads.map((it) => it.from),
    ...lane.overlays.filter((it) => it.value === 'learner').map((it) => it.to),
  ];
  const stripes = (down: boolean) =>
    lane.overlays
      .filter((it) => (it.value === 'down') === down)
      .map((it) => <Stripe kind={it.value} {...layout.box(it)} y={y} />);

  // The label goes in the bar's longest clear stretch, or else before the member's first bar.
  function label(life: Span) {
    const fits = (steps: number) => layout.letters(steps) >= life.value.length;
    const { from, to } = longestGap(life, obstacles);
    if (fits(to - from))
      return (
        <text class="middle" x={layout.x((from + to) / 2)} y={y}>
          {life.value}
        </text>
      );
    if (life !== lane.lives[0] || !fits(life.from - 1)) return undefined;
    return (
      <text class="end halo" x={layout.x(life.from - 1)} dx={-6} y={y}>
        {life.value}
      </text>
    );
  }

  return (
    <g>
      <line class="rule faint" x1={0} x2="100%" y1={y} y2={y} />
      {stripes(true)}
      {lane.lives.map((it) => (
        <Box span={it} kind={palette(it.value)} y={y} layout={layout} />
      ))}
      {stripes(false)}
      {lane.lives.map(label)}
      {leads.map((it) => (
        <Glyph name="leader" x={layout.x(it.from)} y={y - BAR / 2} />
      ))}
    </g>
  );
}

function longestGap({ from, to }: Omit<Span, 'value'>, obstacles: number[]): Omit<Span, 'value'> {
  const edges = [from, ...obstacles.filter((it) => it > from && it < to).sort((a, b) => a - b)];
  return edges
    .map((edge, index) => ({ from: edge, to: edges[index + 1] ?? to }))
    .reduce((best, it) => (it.to - it.from > best.to - best.from ? it : best));
}
