/* What the files of the library share. native.py mirrors each struct, field for field.
 *
 * The library uses neither Python's headers nor the C library, so one build serves every Python.
 * It allocates nothing: the caller counts first, and hands in zeroed arrays of that size.
 * Distances are in points from the top left corner of the page as a viewer shows it.
 */
#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))
#define FAR 1e6 /* Points. Only a damaged file places anything further off. */

typedef void *Handle;
typedef struct { float a, b, c, d, e, f; } FS_MATRIX;
typedef struct { float left, top, right, bottom; } FS_RECTF;
enum { TEXT = 1, PATH, IMAGE, SHADING, FORM }; /* FPDF_PAGEOBJ_* */

/* The functions of PDFium's public API that we call. `bind_function` supplies their addresses. */
#define PDFIUM_FUNCTIONS(F) \
    F(int, FPDFPage_CountObjects, Handle) \
    F(Handle, FPDFPage_GetObject, Handle, int) \
    F(int, FPDFFormObj_CountObjects, Handle) \
    F(Handle, FPDFFormObj_GetObject, Handle, unsigned long) \
    F(int, FPDFPageObj_GetType, Handle) \
    F(int, FPDFPageObj_SetIsActive, Handle, int) \
    F(int, FPDFPageObj_GetBounds, Handle, float *, float *, float *, float *) \
    F(int, FPDFPageObj_GetMatrix, Handle, FS_MATRIX *) \
    F(int, FPDFPageObj_GetFillColor, Handle, unsigned *, unsigned *, unsigned *, unsigned *) \
    F(Handle, FPDFPageObj_GetClipPath, Handle) \
    F(int, FPDFClipPath_CountPaths, Handle) \
    F(int, FPDFClipPath_CountPathSegments, Handle, int) \
    F(Handle, FPDFClipPath_GetPathSegment, Handle, int, int) \
    F(int, FPDFPath_GetDrawMode, Handle, int *, int *) \
    F(int, FPDFPath_CountSegments, Handle) \
    F(Handle, FPDFPath_GetPathSegment, Handle, int) \
    F(int, FPDFPathSegment_GetPoint, Handle, float *, float *) \
    F(int, FPDFPathSegment_GetType, Handle) \
    F(int, FPDFPageObj_CountMarks, Handle) \
    F(Handle, FPDFPageObj_GetMark, Handle, unsigned long) \
    F(int, FPDFPageObj_GetMarkedContentID, Handle) \
    F(int, FPDFPageObjMark_GetName, Handle, uint16_t *, unsigned long, unsigned long *) \
    F(int, FPDFPageObjMark_GetParamValueType, Handle, const char *) \
    F(int, FPDFPageObjMark_GetParamStringValue, Handle, const char *, uint16_t *, unsigned long, \
      unsigned long *) \
    F(Handle, FPDFTextObj_GetFont, Handle) \
    F(int, FPDFTextObj_GetFontSize, Handle, float *) \
    F(int, FPDFTextObj_GetTextRenderMode, Handle) \
    F(int, FPDFFont_GetIsEmbedded, Handle) \
    F(unsigned, FPDFText_GetUnicode, Handle, int) \
    F(Handle, FPDFText_GetTextObject, Handle, int) \
    F(int, FPDFText_IsGenerated, Handle, int) \
    F(int, FPDFText_IsHyphen, Handle, int) \
    F(int, FPDFText_HasUnicodeMapError, Handle, int) \
    F(int, FPDFText_GetCharOrigin, Handle, int, double *, double *) \
    F(int, FPDFText_GetCharBox, Handle, int, double *, double *, double *, double *) \
    F(int, FPDFText_GetLooseCharBox, Handle, int, FS_RECTF *)

#define DECLARE(result, name, ...) extern result (*name)(__VA_ARGS__);
PDFIUM_FUNCTIONS(DECLARE)

typedef struct { double x, y; } Point;
typedef struct { double left, top, right, bottom; } Box;
typedef struct { double a, b, c, d, e, f; } Matrix;

/* Anything that the page paints. Its index is its place in the order of painting. */
typedef struct {
    Box box;        /* Around its ink, whatever clips it. */
    Matrix outer;   /* From the space of the form that holds it to the page. */
    Handle handle;
    Handle cluster; /* The mark that gives one text for this run and its neighbours, if any. */
    int32_t kind, style, in_form, has_letters;
} Object;

/* How a run of text is set. Runs that are set alike share one. It has no padding to compare. */
typedef struct {
    Box clip;       /* It reaches FAR if nothing clips the run. */
    Handle font;
    float a, b, c, d; /* From ems to the page. */
    uint32_t colour;  /* Red, green, blue and opacity, from the highest byte. */
    uint32_t layer;   /* A hash of the layers that it may be on, or 0. */
    int32_t mode, content;
    char artifact[16];
} Style;

typedef struct { Box box; int32_t order; uint32_t fill; int32_t stroked, segments; } Shape;

/* A straight line. `outline_of` is -1, or the filled shape that it is only a side of. */
typedef struct { double at, start, end; int32_t vertical, outline_of; } Line;

typedef struct {
    Matrix view; /* From the PDF's own space to the page. */
    Object *objects;
    Style *styles;
    Shape *shapes;
    Line *lines;
    int32_t *by_handle, *by_style; /* Hash tables of indexes plus one, never over half full. */
    int32_t slots, tagged, has_layered_forms, segments_left, last_style;
    int32_t object_count, style_count, shape_count, line_count;
} Page;

int object_of(const Page *page, Handle handle);

static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }
static inline double magnitude(double a) { return __builtin_fabs(a); }

static inline Point moved(double x, double y, const Matrix *m) {
    return (Point){m->a * x + m->c * y + m->e, m->b * x + m->d * y + m->f};
}

/* Return the upright box around a box that has been moved. */
static inline Box moved_box(Box box, const Matrix *m) {
    double ax1 = m->a * box.left, ax2 = m->a * box.right, cy1 = m->c * box.top;
    double bx1 = m->b * box.left, bx2 = m->b * box.right, dy1 = m->d * box.top;
    double cy2 = m->c * box.bottom, dy2 = m->d * box.bottom;
    return (Box){
        lesser(ax1, ax2) + lesser(cy1, cy2) + m->e, lesser(bx1, bx2) + lesser(dy1, dy2) + m->f,
        greater(ax1, ax2) + greater(cy1, cy2) + m->e, greater(bx1, bx2) + greater(dy1, dy2) + m->f};
}
