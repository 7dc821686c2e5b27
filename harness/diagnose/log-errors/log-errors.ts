// The everyday errors that a log can show, each with its cause and its remedy. The patterns are
// etcd's own words, from the text logs of 3.4 and earlier and the JSON logs of later releases.
import { HOST } from './host.ts';
import { MEMBERSHIP } from './membership.ts';
import { NETWORK } from './network.ts';
import { STORAGE } from './storage.ts';
import { STRAIN } from './strain.ts';

export const LOG_ERRORS = [...MEMBERSHIP, ...STORAGE, ...HOST, ...NETWORK, ...STRAIN];
