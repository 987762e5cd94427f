/* A small library with one function for each general rule, and for each trap that a rule must not
 * fall into. expected.hpp is what cubind makes of it. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { WG_SUCCESS, WG_ERROR_BUSY, WG_ERROR_BROKEN } wgResult;
typedef enum { WG_SIZE_DEFAULT, WG_SIZE_32B, WG_SIZE_MAX } wgSize;
typedef enum { WG_PAINT_MATT = 1, WG_PAINT_NO_PRIMER = 2 } wgPaintFlags;
typedef enum { WG_SHAPE_ROUND_EDGE } wgShape;
typedef struct wgWidget_st* wgWidget;
typedef struct { int width, height; } wgExtent;
typedef struct { unsigned version; int load; } wgUsage;
#define WG_MAX_PARTS 16

/* Owners follow the producing function. */
wgResult wgWidgetCreate(wgWidget* widget, const wgExtent* extent, const char* label);
wgResult wgWidgetDestroy(wgWidget widget);
wgResult wgWidgetGetParent(wgWidget widget, wgWidget* parent);
/** \param[out] copy - Where the new one goes */
wgResult wgWidgetDuplicate(wgWidget widget, wgWidget* copy);

/* Outputs. */
wgResult wgGetVersion(int* major, int* minor);
wgResult wgWidgetGetExtent(wgWidget widget, wgExtent* extent);
wgResult wgWidgetGetName(wgWidget widget, char* name, int length);
wgResult wgWidgetGetLogSize(wgWidget widget, size_t* size);
wgResult wgWidgetGetLog(wgWidget widget, char* log);
const char* wgGetErrorString(wgResult result);

/* Inputs. */
wgResult wgWidgetJoin(const wgWidget* parts, unsigned numParts, wgSize size);
/** \param flags - Reserved, must be zero */
wgResult wgWidgetReset(wgWidget widget, unsigned flags);

/* Taken for one output, each of these would overwrite the wrapper's stack. */
wgResult wgWidgetGetColor(wgWidget widget, float* color);
wgResult wgWidgetGetParts(wgWidget widget, wgWidget* parts);
wgResult wgWidgetGetPart(wgWidget widget, wgWidget* part, unsigned count);
wgResult wgWidgetGetRow(wgWidget widget, int* row, size_t size);
wgResult wgWidgetGetData(wgWidget widget, void* data, size_t* size);
wgResult wgWidgetSetDepth(wgWidget widget, int* depth);
wgResult wgWidgetGetUsage(wgWidget widget, wgUsage* usage);

/* The spec annotates these. */
wgResult wgWidgetPaint(wgWidget widget, unsigned flags);
wgResult wgWidgetPoll(wgWidget widget);
wgResult wgWidgetList(wgWidget* widgets, size_t* count);
wgResult wgWidgetDump(unsigned* position, unsigned flags);

int wgPrint(const char* format, ...);

#ifdef __cplusplus
}
#endif
