import type { Action } from '../model/plan.ts';
import type { Handlers } from '../model/steps/kind.ts';
import { startTraffic, stopTraffic } from './actions/workloads.ts';
import { addRole, addUser, enableAuth, logIn, permit } from './actions/auth.ts';
import { call, health, v2 } from './actions/calls.ts';
import { awaitLog, backup, put, snapshot } from './actions/data.ts';
import { setDowngrade } from './actions/downgrade.ts';
import { elect, moveLeader } from './actions/leadership.ts';
import { awaitExpiry, checkLease, grantLease } from './actions/leases.ts';
import { bootstrap, kill, pauseOrResume, start, stop } from './actions/lifecycle.ts';
import { add, promote, remove, removeUnknownMember, updatePeerUrl } from './actions/membership.ts';
import { restore } from './actions/restore.ts';
import { settle } from './actions/settle.ts';
import type { Cluster } from './cluster.ts';

export const HANDLERS: Handlers<Action, Cluster, Promise<void>> = {
  found: bootstrap,
  start,
  stop,
  kill,
  pause: pauseOrResume,
  resume: pauseOrResume,
  add,
  promote,
  remove,
  'remove-stranger': removeUnknownMember,
  'update-peer-url': updatePeerUrl,
  'move-leader': moveLeader,
  elect,
  restore,
  downgrade: setDowngrade,
  'cancel-downgrade': setDowngrade,
  settle,
  'start-traffic': startTraffic,
  'stop-traffic': stopTraffic,
  put,
  snapshot,
  backup,
  'await-log': awaitLog,
  'enable-auth': enableAuth,
  'add-role': addRole,
  permit,
  'add-user': addUser,
  login: logIn,
  'grant-lease': grantLease,
  'check-lease': checkLease,
  'await-expiry': awaitExpiry,
  status: call,
  'member-list': call,
  'auth-status': call,
  health,
  v2,
};
