# A display with a window manager, a tray and real keys; a terminal; and what Qt's xcb plugin loads.
apt_needs xvfb openbox trayer xdotool xterm tmux fonts-dejavu-core \
  libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxkbcommon-x11-0 \
  libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 \
  libxcb-shape0 libxcb-xkb1
