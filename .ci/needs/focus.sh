# Real terminals to go to, on a display with a window manager. kitty draws with OpenGL.
apt_needs xvfb openbox xdotool xterm tmux kitty procps libgl1-mesa-dri libglx-mesa0
