/* Facts that only comments give. */
#define demoGet demoGet_v2
typedef struct demoArray_st* demoArray;
typedef unsigned long long demoSize;

typedef enum {
  DEMO_FIRST,  /**< Deprecated, prefer the second. */
  DEMO_SECOND, /**< Replaces a deprecated one. (value type = demoSize) */
  /**
   * Where to write.\n
   * Option type: const char**\n
   */
  DEMO_NAMES,
  /** Option type: unsigned int for enumerated type ::demoOption */
  DEMO_MODE,
  /** Option type: none needed */
  DEMO_SWITCH,
  DEMO_WIDE /**< (value type = otheruint64_t) */
  ,
  DEMO_GRID,  //!< Uses ::demoValue::grid.
  DEMO_MARKED __attribute__((deprecated)),
  /** \deprecated */
  DEMO_LAST,
  DEMO_COUNT
} demoOption;

#ifdef __cplusplus
extern "C" {
#endif

/**
 * \defgroup DEMO_QUERY Asking
 * @{
 */

/**
 * \brief A macro renames this one, so libclang finds no comment.
 *
 * \param value - Returned setting
 * \param array - Returned array
 * \param items - Optional location to store the items, as an
 *                array
 * \param count - Pointer to return the size of the array
 * \param name  - What to call it; may not be NULL
 * \param flags - For later use, must be 0
 * \param mode  - Must be 0 or 1
 */
int demoGet(int* value, demoArray* array, int* items, int* count, const char* name, unsigned flags,
            int mode);

int demoUndocumented(int* value);

/** @} */

/**
 * \ingroup DEMO_CHANGE
 * Accepts these, though never ::DEMO_FIRST:
 * - ::DEMO_SECOND: a size
 * - ::DEMO_MODE: a mode
 * \param[in]     value    The setting, which can be NULL
 * \param[in,out] previous The one before
 */
int demoSet(demoOption option, void* value, int* previous);

/// Line comments count too.
/// @param[out] nodes The nodes
int demoWalk(int* nodes);

#ifdef __cplusplus
}
#endif
