export const OVERVIEW_PAGE = '/drift';

/** Email and Slack modules read angle brackets as markup. */
export function asText(text: string, longest: number): string {
  const characters = [...text.replaceAll('<', '‹').replaceAll('>', '›')];
  return characters.length > longest
    ? `${characters.slice(0, longest - 1).join('')}…`
    : characters.join('');
}

export const LONGEST_LINE = 500;
