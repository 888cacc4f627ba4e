# make [install | uninstall | dist] [PREFIX=/usr/local] [DESTDIR=]
