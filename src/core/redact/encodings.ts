/** The forms that a value takes when a program prints it in JSON, a URL, hex or base64. */
export function encodingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const hex = bytes.toString('hex');
  return [...jsonForms(value), ...urlForms(bytes.toString()), hex, hex.toUpperCase(), ...base64Forms(bytes)];
}

function jsonForms(value: string): string[] {
  const once = JSON.stringify(value).slice(1, -1);
  const ascii = once.replaceAll(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return [once, ascii, once.replaceAll('/', '\\/'), JSON.stringify(once).slice(1, -1)];
}

function urlForms(value: string): string[] {
  const component = encodeURIComponent(value);
  const form = new URLSearchParams({ '': value }).toString().slice(1);
  return [component, encodeURI(value), form, form.replaceAll('+', '%20')].flatMap((encoded) => [
    encoded,
    encoded.replaceAll(/%[\dA-F]{2}/g, (escape) => escape.toLowerCase()),
  ]);
}

/** Inside a longer text, such as `user:VALUE`, a value can start at any of base64's three alignments. */
function base64Forms(bytes: Buffer): string[] {
  const inner = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString('base64')
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  return [bytes.toString('base64'), ...inner].flatMap((form) => [
    form,
    form.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''),
  ]);
}
