export interface LogLineParts {
  level: 'info' | 'warn' | 'error';
  /** The time and the level, as the log has them. */
  lead: string;
  message: string;
  fields: string;
}

/** Splits a line of etcd's log for display, be it JSON (3.5 on) or text. */
export function readLogLine(text: string): LogLineParts {
  const levelOf = (word: string) => {
    if (/^(error|d?panic|fatal|E|C)$/.test(word)) return 'error';
    return /^(warn|W)$/.test(word) ? 'warn' : 'info';
  };
  // Not JSON.parse, which would round the ids that etcd logs as numbers.
  const json = /^\{"level":"(\w+)","ts":"?([^",]+)"?,(.*?)"msg":"((?:[^"\\]|\\.)*)",?(.*)\}$/.exec(
    text,
  );
  if (json) {
    const [, level = '', time = '', origin = '', message = '', rest = ''] = json;
    const fields = `${rest} ${origin.replace(/,$/, '')}`.replace(/(?:^|,| )"([\w.-]+)":/g, ' $1=');
    return { level: levelOf(level), lead: `${time.replace(/^.*T/, '')} ${level}`, message, fields };
  }
  const [, lead = '', letter, message = text] = /^\S+ (\S+ ([A-Z])) \| (.*)/.exec(text) ?? [];
  // JSON that was cut short, zap's console format, or the last words of Go's runtime.
  const word = /^(?:\{"level":"|\S+\t|(?=panic|fatal))(\w+)/.exec(text)?.[1];
  return { level: levelOf(letter ?? word ?? ''), lead, message, fields: '' };
}
