# shellcheck shell=bash
compile_fragments ntl <<'END'
extern ntl_gateway *gateway;
extern int link;
bool upload(void *user, const void *bytes, size_t size);
void draw(const ntl_frame *frame);
END
