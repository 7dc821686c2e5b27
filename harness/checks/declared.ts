import type { Bug, DeclaredSignature } from '../model/bug.ts';
import type { Evidence } from '../model/evidence.ts';
import { describeFailure, type Failure } from '../model/failure.ts';
import { unique } from '../util/lists.ts';
import { and } from '../util/wording.ts';
import { linesWith, type Signature } from './signature.ts';

/** A signature from data: an error, some lines of one member's log, or both. */
export function declare({ error = [], log = [], during, ...bug }: DeclaredSignature): Signature {
  const [errorTexts, logTexts] = [[error].flat(), [log].flat()];
  const needsFailure = errorTexts.length > 0 || during !== undefined;

  return {
    bug,
    match(evidence) {
      const loggers = membersThatLogged(evidence, logTexts);
      if (logTexts.length > 0 && loggers.length === 0) return undefined;

      const fits = (failure: Failure): boolean => {
        if (during !== undefined && failure.during !== during) return false;
        // An exit is told by the log of the member that exited, and by no other.
        const isOwnLog = logTexts.length === 0 || loggers.includes(failure.member ?? '');
        if (failure.kind === 'exit' ? !isOwnLog : !needsFailure) return false;
        return errorTexts.every((text) => failure.text.includes(text));
      };
      const explains = evidence.failures.filter(fits);
      if (needsFailure && explains.length === 0) return undefined;

      const told = explains.map(describeFailure);
      const texts = [...logTexts, ...errorTexts];
      const members = unique([...explains.flatMap((it) => it.member ?? []), ...loggers]);
      return {
        kind: 'symptom',
        summary: told[0] ?? `${and(loggers)} logged "${logTexts.join('", "')}"`,
        members,
        facts: told.slice(1),
        logs: linesWith(evidence, (line) => texts.some((text) => line.includes(text))),
        explains,
      };
    },
  };
}

/** For a bug that shows in different words from one release to the next. */
export function declareEither(bug: Bug, ...forms: Omit<DeclaredSignature, keyof Bug>[]): Signature {
  const signatures = forms.map((form) => declare({ ...bug, ...form }));
  return { bug, match: (evidence) => signatures.map((it) => it.match(evidence)).find(Boolean) };
}

function membersThatLogged({ logs }: Evidence, texts: string[]): string[] {
  const loggers = texts.map((text) =>
    unique(logs.filter((it) => it.text.includes(text)).map((it) => it.member)),
  );
  return (loggers[0] ?? []).filter((member) => loggers.every((it) => it.includes(member)));
}
