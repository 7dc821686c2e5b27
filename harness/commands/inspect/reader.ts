import type { Diagnosis } from '../../diagnose/diagnosis.ts';
import { diagnoseLog } from '../../diagnose/logs.ts';
import { at, ReproError } from '../../util/errors.ts';
import { unique } from '../../util/lists.ts';
import { tidy } from '../../util/text.ts';
import { describeSize } from '../../util/wording.ts';
import { openBackup, type OpenedBackup } from './backups.ts';
import { type Input, inputsAt, WHY_UNSEARCHED } from './inputs.ts';
import type { InspectedLog } from './inspection.ts';
import { type Listing, parseListings } from './listings.ts';
import { LONGEST_LINE, readLogFile } from './log-file.ts';
import { readPacked } from './packed.ts';

/** How many skipped files a refusal names. */
const MOST_REASONS = 5;

/** Turns files into evidence. A log is diagnosed as soon as it is read, so that its lines need not be kept. */
export class EvidenceReader {
  readonly backups: OpenedBackup[] = [];
  readonly listings: Listing[] = [];
  readonly logs: { log: InspectedLog; diagnosis: Diagnosis }[] = [];
  /** The files of a folder that were of no use, each with the reason. */
  readonly skipped: string[] = [];

  constructor(private readonly verifiesChecksum: boolean | undefined) {}

  /** Reads a file, or all that a folder holds. It refuses a path that gives no evidence. */
  async readAllAt(path: string): Promise<void> {
    const [readBefore, skippedBefore] = [this.countRead(), this.skipped.length];
    for (const input of inputsAt(path)) await this.read(input, input.path);
    if (this.countRead() > readBefore) return;
    const cause = 'holds no etcd snapshot, data directory or log';
    const reasons = this.skipped.slice(skippedBefore, skippedBefore + MOST_REASONS);
    throw new ReproError([at({ file: path }, cause), ...reasons].join('\n  '));
  }

  private countRead(): number {
    return this.backups.length + this.listings.length + this.logs.length;
  }

  /** The name is what the user knows the input by, which is not its path if it was unpacked. */
  private async read(input: Input, name: string): Promise<void> {
    const { kind, path } = input;
    try {
      if (kind === 'unsearched') throw new ReproError(at({ file: path }, WHY_UNSEARCHED));
      if (kind === 'gzip' || kind === 'zip')
        await readPacked(path, kind, (...inner) => this.read(...inner));
      else if (kind === 'text') await this.readText(path, name);
      else this.backups.push(await openBackup(input, name, this.verifiesChecksum));
    } catch (error) {
      if (!(error instanceof ReproError)) throw error;
      const message = error.message.replace(path, () => name);
      if (!input.incidental) throw new ReproError(message);
      this.skipped.push(message);
    }
  }

  private async readText(path: string, name: string): Promise<void> {
    const { lines, writers, isEtcds, text, firstCutLine, hasForgottenStarts } = await readLogFile(
      path,
      name,
    );
    const diagnosis = diagnoseLog({ source: name, writers });
    const { findings, past, unexplained } = diagnosis;
    const showsTrouble = findings.length + past.length > 0 || (isEtcds && unexplained.length > 0);
    const isExcerpt = !writers.flat().some((it) => it.isWhole);

    // etcdctl's warnings may stand among what it lists, and make a listing look like a log.
    const mayBeListing = !showsTrouble && isExcerpt && text !== undefined;
    const listings = mayBeListing ? parseListings(name, tidy(text)) : [];
    this.listings.push(...listings);
    if (listings.length > 0 && diagnosis.questions.length === 0) return;
    if (!isEtcds && !showsTrouble && listings.length === 0) {
      const cause = lines === 0 ? 'is empty' : "is text, and no line of it is etcd's";
      throw new ReproError(at({ file: name }, cause));
    }

    if (firstCutLine !== undefined) {
      diagnosis.questions.push({
        source: name,
        text: `Line ${firstCutLine} is too long: nothing after a line's first ${describeSize(LONGEST_LINE)} was read.`,
        bring: 'the log with one entry on each line',
      });
    }
    if (hasForgottenStarts) {
      diagnosis.questions.push({
        source: name,
        text: 'The log has so many starts that the oldest were not examined.',
        bring: 'the first part of the log, in a file of its own',
      });
    }
    const versions = unique(writers.flat().flatMap((it) => it.version ?? []));
    this.logs.push({ log: { file: name, lines, versions, isExcerpt }, diagnosis });
  }
}
