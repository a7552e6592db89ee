package consumer;

class Parcel {
    String number;
}
