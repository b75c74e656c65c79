/* A page's glyphs, and the words that they make. Only `read_glyphs` calls PDFium. */
#include "facts.h"

/* All in ems. The first three are explained in model/facts.py. */
#define TOUCH 0.1
#define TIGHT_GAP 0.4
#define PHRASE_GAP 0.8
#define WIDEST_LETTER 0.8 /* A word with more room for each letter may be several cells. */
#define CENTS 0.85        /* The size of cents at most, against that of the digits before them. */
#define LEVEL 0.05        /* A subscript drops further than this. */

#define LIFT 0.45    /* How far above the line a raised digit begins, in its own heights. */
#define SLIM 0.8 /* A raised digit's width against its height, at most. */
#define SPECK 1.0 /* Points. A letter is larger both ways. */
#define BREAK 0xFFFE /* Stands for a hyphen at the end of a line, and for the end of that line. */

enum { GENERATED = 1, UNMAPPED = 2, LIFTED = 4, APART = 8, LOOSE = 16 }; /* A glyph's flags. */
enum { LETTER = 1, DIGIT = 2, SPACE = 4, RTL = 8, ACCENT = 16 };         /* A code's classes. */
enum { GAP_TELLS, NO_SPACE, ONE_SPACE };                                 /* What follows a word. */
enum { PHRASES, WORDS, LETTERS };

/* `run` is the index of its object, or -1 for a glyph that PDFium inferred and that has none. */
typedef struct { Point origin; Box room, ink; int64_t run; } Glyph;

/* A style's em, and the turn of the page that makes its text upright. */
typedef struct { double size; Matrix turn; } Frame;

typedef struct {
    double left, right, baseline;
    int32_t style, order, start, end, after, loose;
} Word;

typedef struct {
    Page *page;
    Glyph *glyphs;
    uint32_t *codes;
    uint8_t *flags;
    const uint8_t *classes; /* For each code below 0x10000. */
    const Frame *frames;    /* For each style. */
    int32_t count;
} Text;

/* These three are safe for any index. Beyond its ends, the text is line breaks. */

static uint32_t code(const Text *text, int at) {
    return at >= 0 && at < text->count ? text->codes[at] : '\n';
}

static int is(const Text *text, int at, int class) {
    return code(text, at) < 0x10000 && text->classes[code(text, at)] & class;
}

static int is_typed_space(const Text *text, int at) {
    return at >= 0 && at < text->count && is(text, at, SPACE) && !(text->flags[at] & GENERATED);
}

static int count_of(const Text *text, int start, int end, int class) {
    int count = 0;
    for (int at = start; at < end; at++) count += is(text, at, class);
    return count;
}

/* Glyphs */

static double squared_distance(Point point, Box box) {
    double x = point.x - (box.left + box.right) / 2, y = point.y - (box.top + box.bottom) / 2;
    return x * x + y * y;
}

static void place(Glyph *glyph, Handle source, int at, const Object *run, const Matrix *view) {
    double x = 0, y = 0;
    FS_RECTF room = {0};
    Box ink = {0};
    FPDFText_GetCharOrigin(source, at, &x, &y);
    FPDFText_GetLooseCharBox(source, at, &room);
    FPDFText_GetCharBox(source, at, &ink.left, &ink.right, &ink.bottom, &ink.top);
    /* PDFium may leave a glyph in its form's space if a mark gives its text, as browsers do for
     * ligatures. The glyph belongs at whichever of the two places is nearer to its run. */
    const Matrix *matrix = view;
    if (run->in_form && run->cluster &&
        squared_distance(moved(x, y, &run->outer), run->box) <
            squared_distance(moved(x, y, view), run->box))
        matrix = &run->outer;
    glyph->origin = moved(x, y, matrix);
    glyph->room = moved_box((Box){room.left, room.top, room.right, room.bottom}, matrix);
    glyph->ink = moved_box(ink, matrix);
}

/* Tell whether the digit is drawn raised, though it is set on the line. A Persian zero, which is
   a dot above the line, is told by being about as wide as it is tall. */
static int is_lifted(const Glyph *glyph, const Style *style) {
    Matrix upward = {style->a, style->b, style->b, -style->a, 0, 0};
    Box ink = moved_box(glyph->ink, &upward);
    double height = ink.bottom - ink.top;
    double rise = ink.top - moved(glyph->origin.x, glyph->origin.y, &upward).y;
    return ink.right - ink.left < SLIM * height && rise > LIFT * height;
}

static int is_bare(Handle source, int at) {
    uint32_t unicode = FPDFText_GetUnicode(source, at);
    int is_control = unicode > 2 && unicode < ' ' && unicode - '\t' > 1 && unicode != '\r';
    return is_control || FPDFText_HasUnicodeMapError(source, at) == 1;
}

/* A font with no map may have a letter under the code of a tab or of a line's end. It is given
   another control code, so that it counts as a glyph with no name. */
static int is_among_bare_codes(Handle source, int at) {
    return !FPDFText_IsGenerated(source, at) && (is_bare(source, at - 1) || is_bare(source, at + 1));
}

/* It may have one under the code of a space too. The ink of a font that the file lacks tells nothing. */
static int is_inked_and_bare(Handle source, int at) {
    Box ink = {0};
    if (FPDFText_HasUnicodeMapError(source, at) != 1) return 0;
    if (FPDFFont_GetIsEmbedded(FPDFTextObj_GetFont(FPDFText_GetTextObject(source, at))) != 1) return 0;
    FPDFText_GetCharBox(source, at, &ink.left, &ink.right, &ink.bottom, &ink.top);
    return lesser(ink.right - ink.left, ink.top - ink.bottom) > SPECK;
}

/* Copy the `count` glyphs of one of PDFium's text pages into the text, from `first` on. */
EXPORT void read_glyphs(Handle source, int count, Text *text, int first) {
    Page *page = text->page;
    for (int from = count - 1, at = first + from; from >= 0; from--, at--) {
        Glyph *glyph = &text->glyphs[at];
        uint32_t unicode = FPDFText_GetUnicode(source, from);
        if (unicode - '\t' < 5 && is_among_bare_codes(source, from)) unicode += 0x80;
        if (unicode == ' ' && is_inked_and_bare(source, from)) unicode = 0x80;
        if (unicode == 2 || unicode == BREAK) unicode = FPDFText_IsHyphen(source, from) ? BREAK : 2;
        text->codes[at] = unicode < 0x110000 ? unicode : 0xFFFD;
        glyph->run = object_of(page, FPDFText_GetTextObject(source, from));
        if (is(text, at, SPACE)) {
            text->flags[at] = FPDFText_IsGenerated(source, from) ? GENERATED : 0;
        } else if (glyph->run >= 0) {
            Object *run = &page->objects[glyph->run];
            run->has_letters = 1;
            place(glyph, source, from, run, &page->view);
            text->flags[at] = FPDFText_HasUnicodeMapError(source, from) == 1 ? UNMAPPED : 0;
            /* Only a number's last digits may be raised, which is why this loop runs backwards. */
            int is_last = !is(text, at + 1, DIGIT) || text->flags[at + 1] & LIFTED;
            if (unicode - '0' < 10 && is_last && is_lifted(glyph, &page->styles[run->style]))
                text->flags[at] |= LIFTED;
        }
    }
}

/* Words */

static double em_of(const Text *text, const Word *word) { return text->frames[word->style].size; }

/* Place the glyphs from `start` to `end` as a word. The first of them must have a run. */
static Word measured(const Text *text, int start, int end) {
    const Glyph *first = &text->glyphs[start];
    int style = text->page->objects[first->run].style, length = end - start;
    const Frame *frame = &text->frames[style];
    Point origin = moved(first->origin.x, first->origin.y, &frame->turn);
    Box last = moved_box(text->glyphs[end - 1].room, &frame->turn);
    double width = last.right - origin.x;
    /* Its last letter must be neither far off, nor to the left, nor lines further down. */
    int is_whole = length == 1 || (0 < width && width < WIDEST_LETTER * frame->size * length &&
                                   last.top - origin.y < frame->size);
    return (Word){origin.x, greater(last.right, origin.x), origin.y, style, first->run,
                  start, end, GAP_TELLS, !is_whole || text->flags[start] & LOOSE};
}

/* Tell whether a word must be cut wherever it passes into another run. A browser paints each
 * letter by itself, so letters that are set alike stay together. */
static int is_mixed(const Text *text, int start, int end) {
    int first = text->glyphs[start].run, last = text->glyphs[end - 1].run;
    if (first == last) return first < 0;
    const Object *objects = text->page->objects;
    return first < 0 || last < 0 || objects[first].style != objects[last].style ||
           count_of(text, start, end, LETTER) < end - start || last - first >= end - start;
}

static int reads_on(const Text *text, const Word *last, const Word *word) {
    if (last->loose || word->loose || (text->flags[last->start] | text->flags[word->start]) & APART)
        return 0;
    if (last->style != word->style || last->baseline != word->baseline) return 0;
    double gap = (word->left - last->right) / em_of(text, word);
    if (word->start != last->end + 1) return word->start == last->end && magnitude(gap) < TOUCH;
    if (gap < TIGHT_GAP) return gap > TOUCH;
    /* A wide space between numbers may part two cells. */
    return gap < PHRASE_GAP && is(text, last->end - 1, LETTER) && is(text, word->start, LETTER);
}

static int is_ligature(const Text *text, const Word *last, const Word *word) {
    return last->left == word->left && last->right == word->right && last->order == word->order &&
           !count_of(text, last->start, word->end, ACCENT);
}

/* Tell whether smaller digits on the same line follow, lest $12 50 become $1250. After one, two
 * or many decimals they go on with the number, as the last digit of an exchange rate does. */
static int has_cents(const Text *text, const Word *word, const Word *next) {
    double em = em_of(text, word);
    if (!(em_of(text, next) < CENTS * em && magnitude(next->baseline - word->baseline) < LEVEL * em &&
          is(text, word->end - 1, DIGIT) && is(text, next->start, DIGIT)))
        return 0;
    int point = word->end - 1;
    while (is(text, point, DIGIT) && word->end - point < 16) point--;
    int has_point = code(text, point) == '.' || code(text, point) == ',';
    return !has_point || is(text, point - 1, LETTER) || word->end - point - 1 == 3;
}

/* Tell whether one run is the other's shadow, of which PDFium keeps no letters. */
static int is_copy(const Object *run, const Object *other) {
    Box a = run->box, b = other->box;
    double width = b.right - b.left, height = b.bottom - b.top;
    return magnitude(a.right - a.left - width) + magnitude(a.bottom - a.top - height) < LEVEL * height &&
           magnitude(a.left - b.left) < width / 2;
}

/* A browser paints each space by itself, as a run with no letters between the two words. */
static int has_painted_space(const Text *text, const Word *word, const Word *next) {
    int between = next->order - 1;
    if (between < 1 || code(text, word->end) == '\r' || code(text, word->end) == '\n') return 0;
    const Object *run = &text->page->objects[between];
    return run->kind == TEXT && !run->has_letters && text->glyphs[word->end - 1].run == between - 1 &&
           !is_copy(run, run - 1) && !is_copy(run, run + 1);
}

/* A slanted letter's box reaches over the space after it. */
static int has_space_under_slant(const Text *text, const Word *word, const Word *next) {
    double gap = (next->left - word->right) / em_of(text, word);
    return next->baseline == word->baseline && 0 < gap && gap < TIGHT_GAP &&
           next->style != word->style && code(text, word->end) == ' ' &&
           is(text, word->end - 1, LETTER);
}

/* PDFium infers many spaces that are not there, and passes over some that are. */
static int space_after(const Text *text, const Word *word, const Word *next) {
    if (next && has_cents(text, word, next)) return ONE_SPACE;
    if (next && next->start == word->end) {
        if (code(text, word->end - 1) == BREAK) return GAP_TELLS;
        return has_painted_space(text, word, next) ? ONE_SPACE : NO_SPACE;
    }
    if (is_typed_space(text, word->end)) return ONE_SPACE;
    if (!next) return GAP_TELLS;
    if (next->order == word->order || has_space_under_slant(text, word, next))
        return count_of(text, word->start, word->end, RTL) ? GAP_TELLS : ONE_SPACE;
    return has_painted_space(text, word, next) ? ONE_SPACE : GAP_TELLS;
}

/* Return where the word or letter that begins at `start` ends. */
static int end_of(const Text *text, int start, int limit, int unit) {
    int end = start + 1;
    if (unit == LETTERS) /* It may be a pair of UTF-16 surrogates. */
        return end + (end < limit && code(text, start) >> 10 == 0x36 && code(text, end) >> 10 == 0x37);
    while (end < limit && !is(text, end, SPACE) && code(text, end - 1) != BREAK) end++;
    return end;
}

/* Cut the glyphs from `start` to `limit` into `words`, which has room for one to each glyph, and
 * return their count. In PHRASES, words that plainly read on become one. */
EXPORT int cut_words(const Text *text, int start, int limit, int unit, Word *words) {
    int count = 0, mixed_until = 0;
    for (int end; start < limit; start = end) {
        end = start + 1;
        if (is(text, start, SPACE)) continue;
        if (start >= mixed_until) {
            end = end_of(text, start, limit, unit);
            if (unit == PHRASES && is_mixed(text, start, end)) mixed_until = end, end = start + 1;
        }
        while (end < mixed_until && text->glyphs[end].run == text->glyphs[start].run) end++;
        if (text->glyphs[start].run < 0) continue;
        Word word = measured(text, start, end), *last = count ? &words[count - 1] : NULL;
        if (!(magnitude(word.left) + magnitude(word.right) + magnitude(word.baseline) < FAR)) continue;
        if (last && (unit == PHRASES ? reads_on : is_ligature)(text, last, &word)) {
            last->right = word.right, last->end = word.end;
            if (word.order < last->order) last->order = word.order;
        } else {
            words[count++] = word;
        }
    }
    for (int at = 0; at < count; at++)
        words[at].after = space_after(text, &words[at], at + 1 < count ? &words[at + 1] : NULL);
    return count;
}
