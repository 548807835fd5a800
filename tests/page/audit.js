// What would keep somebody from reading or using the page as it now is.
() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => {
    const [r, g, b] = channels(colour).map((each) => (each <= 10 ? each / 3294 : ((each / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const groundOf = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? groundOf(element.parentElement) : colour;
  };
  const contrast = (element) => {
    const [dark, light] = [getComputedStyle(element).color, groundOf(element)].map(luminance).sort((a, b) => a - b);
    return (light + 0.05) / (dark + 0.05);
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const nameOf = (element) => element.ariaLabel || (element.labels?.[0] ?? element).textContent.trim();
  const faults = {
    "too faint": shown("body *").filter((each) => hasText(each) && !each.closest(".unseen") && contrast(each) < 4.5),
    "has no name": shown("a, button, input, select, textarea").filter((each) => !nameOf(each)),
    "has no alt": shown("img:not([alt])"),
    "too small to press": shown("button").filter((each) => each.offsetHeight < 24),
    "too wide": document.documentElement.scrollWidth > innerWidth ? [document.querySelector("main")] : [],
  };
  return Object.entries(faults).flatMap(([fault, elements]) => elements.map((each) => `${fault}: ${each.outerHTML.slice(0, 100)}`));
}
