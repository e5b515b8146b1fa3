import { nameList } from '@/lib/base/text';
import type { OidcSettings } from '@/server/settings';
import { variableOf } from './flag';
import { FLAGS, type Flags } from './flags';

const NEEDED = ['oidcIssuer', 'oidcClientId', 'oidcClientSecret', 'sessionSecret', 'publicUrl'] as const;

/** Programs that the console starts inherit its environment, and have no use for these. */
export const SECRET_VARIABLES = [
  FLAGS.token,
  FLAGS.oidcClientSecret,
  FLAGS.sessionSecret,
  FLAGS.gitTokens,
].map(variableOf);

/** Half a set of flags is an error, or a slip would start a console that nobody has to sign in to. */
export function oidcSettingsFrom(flags: Flags): OidcSettings | undefined {
  const {
    oidcIssuer: issuer,
    oidcClientId: clientId,
    oidcClientSecret: clientSecret,
    sessionSecret,
    publicUrl,
  } = flags;
  if (!issuer && !clientId && !clientSecret) return undefined;
  if (!issuer || !clientId || !clientSecret || !sessionSecret || !publicUrl) {
    const missing = NEEDED.filter((name) => !flags[name]).map((name) => FLAGS[name].option.long ?? name);
    throw new Error(`Single sign-on also needs ${nameList(missing)}.`);
  }
  if (flags.token)
    throw new Error("--token would bypass single sign-on with the console's own rights. Remove it.");
  return {
    issuer,
    clientId,
    clientSecret,
    sessionSecret,
    scopes: flags.oidcScopes,
    usernameClaim: flags.oidcUsernameClaim,
    usernamePrefix: flags.oidcUsernamePrefix,
    groupsClaim: flags.oidcGroupsClaim,
    groupsPrefix: flags.oidcGroupsPrefix,
  };
}
