import { type Json, isMap } from '../model/json';
import { differingPaths } from '../render/helm/uncertainty';
import type { DeclaredObject } from '../sources/desiredState';
import { withholdIfRevealing } from './secretAddresses';

const WRAPS: Record<string, string> = { z: 'a', Z: 'A', 9: '1' };

/** Differs in every letter and digit, so that any slice does too, and keeps the shape that a chart may check. */
export function standInText(text: string): string {
  const shifted = text.replace(/[\p{L}\p{N}]/gu, character =>
    /[a-yA-Y0-8]/.test(character)
      ? String.fromCharCode(character.charCodeAt(0) + 1)
      : (WRAPS[character] ?? 'x'),
  );
  return shifted === text ? `x${text}` : shifted;
}

/** A switch stays as it is: the other setting would render other objects. */
export function standInFor(value: Json | undefined): Json {
  if (Array.isArray(value)) return value.map(standInFor);
  if (isMap(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [key, standInFor(child)]),
    );
  if (typeof value === 'string') return standInText(value);
  if (typeof value === 'number') return value + 1;
  return typeof value === 'bigint' ? 1 : (value ?? null);
}

/**
 * Marks the fields that are made from a Secret: those in which `twin`, the same object rendered
 * with stand-ins, differs. Without a twin, any field may be.
 */
export function markSecretFields(
  object: DeclaredObject,
  twin: DeclaredObject | undefined,
  sensitive: string[],
): DeclaredObject {
  const secretFields = twin
    ? differingPaths(object.manifest, twin.manifest)
    : [[]];
  return withholdIfRevealing(
    { ...object, secretFields },
    twin?.manifest,
    sensitive,
  );
}
