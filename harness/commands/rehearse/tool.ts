// Works out which tool runs the user's cluster.
import type { Config } from '../../config/config.ts';
import { type Profile, PROFILES, profilesNamed } from '../../route/profiles.ts';
import type { Group } from '../../util/lists.ts';

interface Tool {
  profiles: Group<Profile>;
  platform: string;
}

/** These have no profile, and do not run etcd as a systemd unit. */
const OTHER_TOOLS = ['helm', 'rke', 'k0s'];

/** `--like` decides. Without it, the tool that the config shows does, and a live cluster is taken as run by hand. */
export function toolOf(
  like: string[] = [],
  tool: Config['tool'],
  kindOfFiles: Config['kind'] | undefined,
  isLive: boolean,
): Tool {
  const shown = PROFILES.map((it) => it.name).filter((it) => it === tool?.name);
  const named = like.length > 0 ? like : shown;
  const profiles = profilesNamed(named.length === 0 && isLive ? ['systemd'] : named);
  const isInContainers = tool
    ? OTHER_TOOLS.includes(tool.name)
    : kindOfFiles === 'pod' || kindOfFiles === 'arguments';
  const hasNoProfile = named.length === 0 && isInContainers;
  return { profiles, platform: hasNoProfile ? 'containers' : profiles[0].name };
}
