const anyOf = (words: string) => words.trim().split(/\s+/).join('|');

const HINT = /pass|pw|psk|secret|token|cred|key|auth|dsn|salt|hook|cookie/i;
const LONGEST_NAME = 200;

const KEY_KINDS = anyOf(`api access account app auth client crypt encryption
  licen[cs]e master private secret shared sign signing`);

// These count anywhere in a name. Words are matched by their end, for the sake of `PGPASSWORD`.
const CREDENTIAL = new RegExp(
  `(?:${anyOf(`passw(?:or)?d passphrase passcode secret token credential creds`)}|(?:${KEY_KINDS}) ?key|(?<!by|com|proxy |cgi |grpc |wsgi )pass|pwd?| psk)s? `,
  'g',
);

// These count only at the end of a name, and may also head a section of harmless settings.
const CREDENTIAL_AT_END = new RegExp(
  `(?:auth|authorization|dsn| salt| cookie|hook ur[il]|secret id|key (?:base|data)|[a-z](?<!${anyOf(
    `topology public pub label annotation cache sort partition hash range foreign primary routing remote tag taint`,
  )}) key) $`,
);

// After a credential's word, these tell about it without being it.
const DESCRIPTION = new RegExp(
  ` (?:${anyOf(`name username namespace ref reference selector id arn kind type version
    file filename path dir directory location mount source provider store template engine
    url uri endpoint host port address issuer audience scope header field label annotation env
    ttl timeout expiry expiration expires lifetime duration validity age interval period
    second minute hour day ms length size count limit rate policy mode method strategy format
    algorithm encoding encoder encryption authentication prefix description
    enabled disabled required optional less stdin`)})s? `,
);
// Before it, these make it a count or the name of a Secret.
const QUALIFIED = / (?:max|min|num|existing|pull) | (?:tls|ca) secret $/;

/** In lower case, each with a space on both sides. A label's domain and all digits are left out. */
function wordsOf(name: string): string {
  const words = name
    .slice(name.lastIndexOf('/') + 1)
    .slice(-LONGEST_NAME)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2')
    .toLowerCase()
    .replace(/passw(?:or)?ds?/g, '$& ')
    .match(/[a-z]+/g);
  return ` ${words?.join(' ') ?? ''} `;
}

/**
 * What a name says about its value: that it is a credential, and so is `all` below it; that it is
 * one only if it is `plain` text; or nothing.
 */
export function credentialNamed(name: string): 'all' | 'plain' | undefined {
  if (!HINT.test(name)) return undefined;
  const words = wordsOf(name);
  const last = [...words.matchAll(CREDENTIAL)].at(-1);
  if (last) {
    const end = last.index + last[0].length;
    const isAboutOne =
      DESCRIPTION.test(words.slice(end - 1)) ||
      (QUALIFIED.test(words) && /^(secret|tokens)/.test(last[0]));
    if (!isAboutOne) return 'all';
  }
  // In lower case, `key` is what tolerations, selectors and references call a name.
  return name === 'KEY' || CREDENTIAL_AT_END.test(words) ? 'plain' : undefined;
}

/** Whether a field below a credential's name only describes it, as `name` and `key` do in a reference. */
export function describesCredential(name: string): boolean {
  return /^(key|items)$/.test(name) || DESCRIPTION.test(wordsOf(name));
}

/** What stands in for a credential: a variable, a template, a mounted file or our own mark. */
export const STAND_IN = [
  String.raw`\(hidden\)`,
  String.raw`\$\((?:cat |< ?)?[\w./-]{1,200}\)`,
  String.raw`\$\{[\w.]{1,200}\}`,
  String.raw`\$[A-Z][A-Z_]{1,200}`,
  String.raw`\{\{[^{}"'\n]{1,200}\}\}`,
  String.raw`/(?:etc|var|run|mnt|opt|usr|home|tmp|srv|app|vault|secrets?|certs?|config)/[\w./-]{1,200}`,
].join('|');

const HARMLESS = new RegExp(`^(?:${STAND_IN}|)$`);
const SWITCH = /^(?:true|false|yes|no|on|off|none|null|(?:en|dis)abled|~)$/i;

/** Whether a value is no credential, whatever its name. */
export function isHarmless(value: string): boolean {
  const text = value.trim();
  return HARMLESS.test(text) || SWITCH.test(text);
}

/** Whether the argument after this one is a credential. */
export function isCredentialFlag(argument: string): boolean {
  return (
    /^-[\w.-]+$/.test(argument) &&
    !/^--(no|ask|use|enable|disable|skip)-/.test(argument) &&
    credentialNamed(argument) !== undefined
  );
}
