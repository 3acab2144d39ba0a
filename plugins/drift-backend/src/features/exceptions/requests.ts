import type { Parsed } from 'backstage-plugin-drift-common';

export type ExceptionBody = Parsed<'requestException', 'body'>;
export type ExceptionsQuery = Parsed<'listExceptions', 'query'>;
export type PreviewBody = Parsed<'previewException', 'body'>;
