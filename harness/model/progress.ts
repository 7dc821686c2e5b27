/** News of slow work, such as a download. A later one replaces the last with the same subject. */
export interface Progress {
  subject: string;
  text: string;
  /** Too frequent for a log: only a terminal shows it. */
  fleeting?: boolean;
  done?: boolean;
}
