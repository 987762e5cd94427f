int compile();

int main() { return compile(); }
