"""Measures of what a page looks like."""

MARKUP = ["<script>alert(1)</script>", '"><img>', "&amp;", "</svg><b>", "{{7*7}}"]
# A phone in the dark, and the width of a printed page.
NARROW = [{"width": 390, "scheme": "dark"}, {"width": 700, "media": "print"}]

_WITH_TEXT = """[...document.querySelectorAll('main *')].filter(e => e.checkVisibility() &&
    (e.dataset.tag || [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim())))"""

_LOWEST_CONTRAST = """elements => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
    const luminance = layers => {
        for (const colour of ['white', ...layers]) {
            canvas.fillStyle = colour;
            canvas.fillRect(0, 0, 1, 1);
        }
        const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(c => c / 255)
            .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    return Math.min(...elements.map(element => {
        const layers = [];
        for (let e = element; e; e = e.parentElement) {
            const style = getComputedStyle(e);
            if (style.opacity < 1) return 0;
            const isFilled = style.backgroundSize == 'auto';
            const fill = isFilled && /color\\(.*?\\)/.exec(style.backgroundImage);
            layers.unshift(fill ? fill[0] : style.backgroundColor);
        }
        const ink = getComputedStyle(element)[element instanceof SVGElement ? 'fill' : 'color'];
        const ratio = luminance(layers) / luminance([...layers, ink]);
        return Math.max(ratio, 1 / ratio);
    }));
}"""


def lowest_contrast(page):
    """Of any text against what is behind it, by WCAG's formula."""
    return page.evaluate(f"({_LOWEST_CONTRAST})({_WITH_TEXT})")


def cut_off(page):
    """Text that is past the side of the window. On a screen, the heat map may scroll."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    return page.evaluate(f"""{_WITH_TEXT}
        .filter(e => matchMedia('print').matches || !e.closest('.heat-map'))
        .filter(e => (b => b.left < -1 || b.right > innerWidth + 1)(e.getBoundingClientRect()))
        .map(e => e.textContent)""")


def boxes(page, selector):
    """Each element's left, right, top and bottom."""
    measure = "all => all.map(e => e.getBoundingClientRect().toJSON())"
    return page.locator(selector).evaluate_all(measure)


def overlap(boxes):
    def meet(a, b, low, high):
        return a[low] + 0.5 < b[high] and b[low] + 0.5 < a[high]

    pairs = ((a, b) for i, a in enumerate(boxes) for b in boxes[:i])
    return any(meet(a, b, "left", "right") and meet(a, b, "top", "bottom") for a, b in pairs)


def style(element, name, pseudo=None):
    return element.evaluate("(e, [n, p]) => getComputedStyle(e, p)[n]", [name, pseudo])
