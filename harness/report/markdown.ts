/** One line in which nothing is markup: CommonMark lets a backslash disarm any punctuation. */
export function markdownText(text: string): string {
  const markup = /[!-+:-@[-`{-~]|^-|(?<=^\d+|www)\.(?!\d)/gi;
  return text.replace(/\s+/g, ' ').trim().replace(markup, '\\$&');
}

/** A block of code whose fence is longer than any run of backticks in it. */
export function fenced(text: string, language = ''): string {
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map((it) => it.length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
