import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { isHarmless } from './names';
import { type Span, spansOf } from './spans';

// These need a file or obey comments, or report a whole URL or only a complete key.
const UNUSED_RULES =
  /-(gcp|filter-comments|basicauth|database-connection-string|privatekey)$/;
// An account's number is no secret. The others are assignments, and their spans take in the name.
const UNUSED_REPORTS = /^(AWSAccountID|AWSSecretAccessKey|Npmrc_|PackageJSON_)/;
const MAY_HOLD_TOKEN = /[\w.+/-]{20}/;

type Rule = (typeof rules)[number];
type Context = Parameters<Rule['create']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

let reported: Span[] = [];

// Secretlint's runner is asynchronous. Its rules are not, and use no more of it than this.
const context = {
  createTranslator: () => (messageId: string) => messageId,
  report({ message, range }: { message: string; range: Span }) {
    if (!UNUSED_REPORTS.test(message)) reported.push(range);
  },
} as unknown as Context;

const scanners = rules
  .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
  .map(rule => rule.create(context, { enableIDScanRule: true }));

function findTokens(content: string): Span[] {
  reported = [];
  if (MAY_HOLD_TOKEN.test(content))
    for (const scanner of scanners) scanner.file?.({ content } as Source);
  return reported;
}

// Each repetition is bounded, or cannot pass the start of another match, so the time is linear.
const FORMATS = [
  // A private key, even one that is cut short.
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z0-9 ]{0,50}-----|$)/dg,
  /\bAGE-SECRET-KEY-1\w{58}/dg,
  // A JSON Web Token, and a Google API key.
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/dg,
  /\bAIza[\w-]{35}/dg,
  // A URL's password, one with a slash in it, and a token in place of the user.
  /:\/\/[^\s/:"]*:([^\s/"]+)@/dg,
  /:\/\/[^\s/:@"[]*:(?!\d+\/)([^\s/:@"]*\/[^\s:@"]*)@/dg,
  /:\/\/([\w%-]{20,})@/dg,
  /(?<![\w.-])[\w.-]+:([^\s:]+)@(?:tcp|unix)\(/dg,
  /\bjdbc:oracle:\w{1,8}:\w{1,128}\/([^\s@]{1,128})@/dg,
  /\b(?:Bearer|Basic) ((?=[a-z]{0,40}[^a-z\s]|[A-Z][a-z]{0,40}[^a-z\s])(?![A-Z][a-z]{1,40}\b)[\w.~+/=-]{12,})/dg,
  /\bIDENTIFIED BY '([^']+)'/dgi,
];

/** Credentials that their own shape gives away. */
export function findFormats(text: string): Span[] {
  return [
    ...findTokens(text),
    ...FORMATS.flatMap(format => spansOf(text, format)),
  ].filter(span => !isHarmless(text.slice(...span)));
}

const afterProgram = (programs: string, option: string) =>
  new RegExp(
    String.raw`\b(?:${programs})(?= )[^\n|;]{0,200}? ${option}((?<=["'])[^"'\n]+|[^\s"']+)`,
    'dg',
  );

// A letter means a password only to some programs.
const SHORT_OPTIONS = [
  afterProgram('(?:mysql|mariadb)[a-z-]{0,12}', `-p["']?`),
  afterProgram('mongo[a-z]{0,8}|sshpass|login', `-p ?["']?`),
  afterProgram('(?:redis|valkey)-cli', `-a ["']?`),
  afterProgram('curl', String.raw`(?:-u ?|--user[ =])["']?[^\s:]{0,100}:`),
];

/** Passwords in a command line, after options that do not say so. */
export function findShortOptions(command: string): Span[] {
  return SHORT_OPTIONS.flatMap(option => spansOf(command, option)).filter(
    span => !isHarmless(command.slice(...span)),
  );
}
