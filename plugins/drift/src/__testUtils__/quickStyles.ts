const LAST_CLASS = /^[^,([\\]*\.([\w-]+)[^\s>+~,([\\]*$/;

/**
 * jsdom tries every style rule on each element whose style is asked for, which is a third of the
 * tests' time. This answers at once for a rule that needs a class which the element lacks.
 */
export function skipUnrelatedStyleRules() {
  const internals = Object.getOwnPropertySymbols(document).find(
    ({ description }) => description === 'impl',
  );
  const matcher = document[internals]._domSelector;
  const check = matcher.check.bind(matcher);
  matcher.check = (selector, element, options) => {
    const needed = LAST_CLASS.exec(selector)?.[1];
    return needed && !element.getAttribute('class')?.includes(needed)
      ? { match: false }
      : check(selector, element, options);
  };
}
