import { plainText } from './plain-text.js';

/** HTML or SVG that is safe to write as it is. */
export interface Markup {
  readonly source: string;
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

/** A template in which every value is escaped, unless it is itself markup. Its own indentation is dropped. */
export function markup(template: TemplateStringsArray, ...values: readonly Content[]): Markup {
  const parts = template.map((text, index) => text.replaceAll(/\n\s*/g, '\n') + sourceOf(values[index]));
  return { source: parts.join('') };
}

function sourceOf(content: Content): string {
  if (content === undefined || content === null || content === false) return '';
  if (typeof content === 'object')
    return 'source' in content ? content.source : content.map(sourceOf).join('');
  return plainText(String(content)).replaceAll(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}
