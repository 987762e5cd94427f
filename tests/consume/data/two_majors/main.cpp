void major_12();
void major_13();

int main() {
  major_12();
  major_13();
}
