/* Another library's header, whose prefix only starts like ours. */
#pragma once

#define FOREIGN_LIMIT 4
typedef struct foreignStream_st* foreignStream;
struct foreignPoint {
  int x, y;
};
#ifdef __cplusplus
extern "C" {
#endif
int demolishAll(void);
#ifdef __cplusplus
}
#endif
