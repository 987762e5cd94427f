/* Plays an installed driver that must not be the one in use. */
int cuInit(unsigned flags) { return (int)flags + 100; }
