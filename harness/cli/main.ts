#!/usr/bin/env node
import { CommanderError } from 'commander';
import { ReproError } from '../model/errors.ts';
import { EXIT } from './exit.ts';
import { interruption } from './interruption.ts';
import { adaptToNpmRun } from './npm.ts';
import { createProgram } from './program.ts';

try {
  const program = createProgram();
  adaptToNpmRun(program);
  await program.parseAsync(process.argv.length > 2 ? process.argv : [...process.argv, '--help']);
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.asExpected : EXIT.error;
  } else if (!interruption.aborted) {
    // Anything but a ReproError is a bug of ours, and its stack trace belongs in the bug report.
    console.error(error instanceof ReproError ? `error: ${error.message}` : error);
    process.exitCode = EXIT.error;
  }
}
if (interruption.aborted) process.exitCode = EXIT.interrupted;
