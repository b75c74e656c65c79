/* A page's objects in the order of painting, with the styles of its text, its shapes and rules. */
#include "facts.h"

#define DEEPEST_FORM 64   /* PDFium itself stops at 40. */
#define RECTANGLE 5       /* The segments of its path: a move and four lines. */
#define THIN 3.0          /* Points. A filled bar up to this thick is a rule. */
#define SHORTEST 1.5      /* Points. A line may be as short as the small digit that it strikes. */
#define ASKEW 0.5         /* Points by which the ends of a level line may differ. */
#define SMALLEST_FRAME 12 /* Points. Anything smaller is a letter or an icon, and has no rules. */
#define CACHED_CLIPS 64
enum { SEGMENT_LINETO = 0, OBJECT_STRING = 3 };
enum { SEGMENTS = FORM + 1 }; /* Their place among the counts. */

#define DEFINE(result, name, ...) result (*name)(__VA_ARGS__);
#define NAME(result, name, ...) #name " "
#define BIND(result, name, ...) if (!index--) name = (result (*)(__VA_ARGS__))address;
PDFIUM_FUNCTIONS(DEFINE)
EXPORT const char *function_names(void) { return PDFIUM_FUNCTIONS(NAME); }
EXPORT void bind_function(int index, void (*address)(void)) { PDFIUM_FUNCTIONS(BIND) }

typedef struct { uint32_t layer; int32_t content; char artifact[16]; Handle cluster; } Marks;

/* What an object takes from the forms around it. `form` is the innermost one's index plus one. */
typedef struct { Matrix matrix; Box clip; Marks marks; int depth, form; } Context;

/* The objects under one clip share its points, so the first point names it. */
typedef struct { Handle first; Box box; } CachedClip;

static int child_count(Handle parent, int depth) {
    if (depth > DEEPEST_FORM) return 0;
    return depth ? FPDFFormObj_CountObjects(parent) : FPDFPage_CountObjects(parent);
}

static Handle child(Handle parent, int depth, int at) {
    return depth ? FPDFFormObj_GetObject(parent, at) : FPDFPage_GetObject(parent, at);
}

static int kind_of(Handle object) {
    int kind = FPDFPageObj_GetType(object);
    return kind < TEXT || kind > FORM ? 0 : kind;
}

/* Add up the objects of each kind in `counts`, and after them the segments of all paths, so that
 * the caller can make room. */
EXPORT void count_objects(Handle parent, int depth, int64_t counts[SEGMENTS + 1]) {
    for (int at = 0, count = child_count(parent, depth); at < count; at++) {
        Handle object = child(parent, depth, at);
        int kind = kind_of(object);
        counts[kind]++;
        if (kind == PATH) counts[SEGMENTS] += greater(0, FPDFPath_CountSegments(object));
        if (kind == FORM) count_objects(object, depth + 1, counts);
    }
}

/* Geometry */

static double clamped(double edge) { return edge > -FAR ? lesser(edge, FAR) : -FAR; }

static Box within_reach(Box box) {
    double left = clamped(box.left), top = clamped(box.top);
    return (Box){left, top, greater(left, clamped(box.right)), greater(top, clamped(box.bottom))};
}

static Box overlap(Box a, Box b) {
    return (Box){greater(a.left, b.left), greater(a.top, b.top), lesser(a.right, b.right),
                 lesser(a.bottom, b.bottom)};
}

/* Return the object's own matrix, followed by that of the forms around it. */
static Matrix matrix_of(Handle object, const Matrix *outer) {
    FS_MATRIX m = {0};
    FPDFPageObj_GetMatrix(object, &m);
    Point shift = moved(m.e, m.f, outer);
    return (Matrix){m.a * outer->a + m.b * outer->c, m.a * outer->b + m.b * outer->d,
                    m.c * outer->a + m.d * outer->c, m.c * outer->b + m.d * outer->d,
                    shift.x, shift.y};
}

/* Return the box outside which the object paints nothing. */
static Box clip_of(Handle object, const Context *context, CachedClip *cache) {
    Box whole = context->clip;
    Handle clip = FPDFPageObj_GetClipPath(object);
    for (int path = 0, paths = FPDFClipPath_CountPaths(clip); path < paths; path++) {
        Handle first = FPDFClipPath_GetPathSegment(clip, path, 0);
        if (!first) continue;
        CachedClip *cached = &cache[(uintptr_t)first / 16 % CACHED_CLIPS];
        if (cached->first != first) {
            Box box = {1e30, 1e30, -1e30, -1e30};
            for (int at = FPDFClipPath_CountPathSegments(clip, path); at-- > 0;) {
                float x = 0, y = 0;
                FPDFPathSegment_GetPoint(FPDFClipPath_GetPathSegment(clip, path, at), &x, &y);
                box = (Box){lesser(box.left, x), lesser(box.top, y), greater(box.right, x),
                            greater(box.bottom, y)};
            }
            *cached = (CachedClip){first, within_reach(moved_box(box, &context->matrix))};
        }
        whole = overlap(whole, cached->box);
    }
    return whole;
}

/* Hash tables */

static uint32_t hashed(uint32_t hash, const void *bytes, size_t size) { /* FNV-1a */
    for (size_t at = 0; at < size; at++) hash = (hash ^ ((const uint8_t *)bytes)[at]) * 16777619u;
    return hash;
}

/* Return the slot that holds the run with this handle, or else the empty one where it belongs. */
static int32_t *handle_slot(const Page *page, Handle handle) {
    for (uint32_t at = (uintptr_t)handle * 0x9E3779B97F4A7C15u >> 32;; at++) {
        int32_t *slot = &page->by_handle[at % page->slots];
        if (!*slot || page->objects[*slot - 1].handle == handle) return slot;
    }
}

/* Return the index of a run of text, or -1 if it is none of the page's. */
int object_of(const Page *page, Handle handle) { return *handle_slot(page, handle) - 1; }

static int is_same(const Style *a, const Style *b) { return !__builtin_memcmp(a, b, sizeof *a); }

static int shared_style(Page *page, const Style *style) {
    if (page->style_count && is_same(&page->styles[page->last_style], style)) return page->last_style;
    for (uint32_t at = hashed(2166136261u, style, sizeof *style);; at++) {
        int32_t *slot = &page->by_style[at % page->slots];
        if (!*slot) {
            page->styles[page->style_count++] = *style;
            *slot = page->style_count;
        }
        if (is_same(&page->styles[*slot - 1], style)) return page->last_style = *slot - 1;
    }
}

/* Text */

static int is_named(const uint16_t *name, const char *wanted) {
    while (*wanted && *name == *wanted) name++, wanted++;
    return !*wanted && !*name;
}

/* Return the object's marks, with what it takes from the forms around it. */
static Marks marks_of(const Page *page, Handle object, const Context *context) {
    Marks marks = context->marks;
    marks.cluster = NULL;
    if (page->tagged && !context->depth) marks.content = FPDFPageObj_GetMarkedContentID(object);
    for (int at = 0, count = FPDFPageObj_CountMarks(object); at < count; at++) {
        Handle mark = FPDFPageObj_GetMark(object, at);
        /* PDFium leaves a buffer untouched if it is too small, so these always end in a zero. */
        uint16_t name[16] = {0}, value[128] = {0};
        unsigned long size;
        FPDFPageObjMark_GetName(mark, name, sizeof name, &size);
        if (is_named(name, "OC")) {
            FPDFPageObjMark_GetParamStringValue(mark, "Name", value, sizeof value, &size);
            marks.layer = hashed(marks.layer, value, sizeof value) | 1;
        } else if (is_named(name, "Artifact")) {
            FPDFPageObjMark_GetParamStringValue(mark, "Subtype", value, sizeof name, &size);
            for (int i = 0; i < 16; i++) marks.artifact[i] = (char)(*value ? value : name)[i];
        } else if (!marks.cluster &&
                   FPDFPageObjMark_GetParamValueType(mark, "ActualText") == OBJECT_STRING) {
            marks.cluster = mark;
        }
    }
    return marks;
}

static uint32_t fill_of(Handle object) {
    unsigned red = 0, green = 0, blue = 0, opacity = 255;
    FPDFPageObj_GetFillColor(object, &red, &green, &blue, &opacity);
    return red << 24 | (green & 255) << 16 | (blue & 255) << 8 | (opacity & 255);
}

static void add_run(Page *page, Object *run, const Context *context, Box clip) {
    Marks marks = marks_of(page, run->handle, context);
    /* PDFium does not tell which forms are on a layer, so each counts as a layer of its own. */
    if (!marks.layer && page->has_layered_forms) marks.layer = 2u * context->form;
    Matrix m = matrix_of(run->handle, &context->matrix);
    float size = 0;
    FPDFTextObj_GetFontSize(run->handle, &size);
    Style style = {/* Adding zero turns -0 into 0, so that equal styles have equal bytes. */
                   clip, FPDFTextObj_GetFont(run->handle),
                   size * m.a + 0.0, size * m.b + 0.0, size * m.c + 0.0, size * m.d + 0.0,
                   fill_of(run->handle), marks.layer,
                   FPDFTextObj_GetTextRenderMode(run->handle), marks.content, {0}};
    __builtin_memcpy(style.artifact, marks.artifact, sizeof style.artifact);
    run->style = shared_style(page, &style);
    run->cluster = marks.cluster;
    *handle_slot(page, run->handle) = run - page->objects + 1;
}

/* Paths */

static void add_line(Page *page, double at, double from, double to, int vertical, int outline_of) {
    page->lines[page->line_count++] =
        (Line){at, lesser(from, to), greater(from, to), vertical, outline_of};
}

/* Add the path's horizontal and vertical sides, which are at most one fewer than its segments. */
static void add_sides(Page *page, const Object *path, int segments, int outline_of) {
    Matrix matrix = matrix_of(path->handle, &path->outer);
    double shortest = segments == 2 ? SHORTEST : THIN;
    Point a, b = {0, 0};
    for (int at = 0; at < segments; at++) {
        Handle segment = FPDFPath_GetPathSegment(path->handle, at);
        float x = 0, y = 0;
        FPDFPathSegment_GetPoint(segment, &x, &y);
        a = b, b = moved(x, y, &matrix);
        int is_near = magnitude(a.x) + magnitude(a.y) + magnitude(b.x) + magnitude(b.y) < FAR;
        if (!at || !is_near || FPDFPathSegment_GetType(segment) != SEGMENT_LINETO) continue;
        double across = magnitude(b.x - a.x), down = magnitude(b.y - a.y);
        if (down < ASKEW && across > shortest) add_line(page, a.y, a.x, b.x, 0, outline_of);
        else if (across < ASKEW && down > shortest) add_line(page, a.x, a.y, b.y, 1, outline_of);
    }
}

static int is_bar(double length, double thickness) {
    return (thickness <= THIN && THIN < length) || (thickness < ASKEW && length > SHORTEST);
}

/* Add a path as a rule, as a shape, or as both. It adds one line at most, unless it spends some
 * of `segments_left`, so `lines` needs room for that allowance and for one line to each path. */
static void add_path(Page *page, const Object *path) {
    int filled = 0, stroked = 0, segments = FPDFPath_CountSegments(path->handle);
    FPDFPath_GetDrawMode(path->handle, &filled, &stroked);
    int order = path - page->objects, lines_before = page->line_count;
    Box box = path->box;
    double width = box.right - box.left, height = box.bottom - box.top;
    if (!stroked && segments <= RECTANGLE) {
        if (is_bar(width, height))
            add_line(page, (box.top + box.bottom) / 2, box.left, box.right, 0, -1);
        else if (is_bar(height, width))
            add_line(page, (box.left + box.right) / 2, box.top, box.bottom, 1, -1);
        if (page->line_count > lines_before) return;
    } else if (segments == 2) {
        add_sides(page, path, segments, -1);
        if (page->line_count > lines_before && lesser(width, height) <= 2 * THIN) return;
    } else if (greater(width, height) > SMALLEST_FRAME && 0 < segments &&
               segments <= page->segments_left) {
        page->segments_left -= segments;
        add_sides(page, path, segments, stroked ? -1 : order);
    }
    uint32_t fill = filled ? fill_of(path->handle) : 0;
    page->shapes[page->shape_count++] = (Shape){box, order, fill, stroked, segments};
}

/* The walk */

static void add_children(Page *page, Handle parent, const Context *context, CachedClip *cache) {
    for (int at = 0, count = child_count(parent, context->depth); at < count; at++) {
        Handle handle = child(parent, context->depth, at);
        float left = 0, bottom = 0, right = 0, top = 0;
        FPDFPageObj_GetBounds(handle, &left, &bottom, &right, &top);
        Box box = within_reach(moved_box((Box){left, bottom, right, top}, &context->matrix));
        int order = page->object_count++, kind = kind_of(handle);
        Object *object = &page->objects[order];
        *object = (Object){box, context->matrix, handle, NULL, kind, -1, context->depth > 0, 0};
        if (kind == PATH) {
            add_path(page, object);
        } else if (kind == TEXT) {
            add_run(page, object, context, clip_of(handle, context, cache));
        } else if (kind == IMAGE || kind == SHADING) { /* A picture has -1 for its segments. */
            Box shown = overlap(box, clip_of(handle, context, cache));
            page->shapes[page->shape_count++] = (Shape){shown, order, 0, 0, -1};
        } else if (kind == FORM) {
            Context inner = {matrix_of(handle, &context->matrix), clip_of(handle, context, cache),
                             marks_of(page, handle, context), context->depth + 1, order + 1};
            add_children(page, handle, &inner, cache);
        }
    }
}

/* Fill the page's arrays, which have room for what `count_objects` found. */
EXPORT void read_objects(Handle handle, Page *page) {
    CachedClip cache[CACHED_CLIPS] = {0};
    Context top = {page->view, {-FAR, -FAR, FAR, FAR}, {.content = -1}, 0, 0};
    add_children(page, handle, &top, cache);
}

/* Have PDFium pass over each object that has a flag in `chosen`, or take it in again. A form always
 * stays, since it may hold others. */
EXPORT void set_active(const Page *page, const uint8_t *chosen, int is_active) {
    for (int at = 0; at < page->object_count; at++)
        if (chosen[at] && page->objects[at].kind != FORM)
            FPDFPageObj_SetIsActive(page->objects[at].handle, is_active);
}
