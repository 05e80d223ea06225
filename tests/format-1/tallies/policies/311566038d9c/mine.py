def discard(view, card):
    return -view.copies(card) - card / 100
