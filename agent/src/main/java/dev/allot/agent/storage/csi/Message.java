package dev.allot.agent.storage.csi;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A protobuf message, read and written by field number, which spares the build a code generator.
 */
record Message(UnknownFieldSet fields) {
  static final Message EMPTY = new Message(UnknownFieldSet.getDefaultInstance());

  private static final MethodDescriptor.Marshaller<Message> MARSHALLER =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(Message message) {
          return message.fields.toByteString().newInput();
        }

        @Override
        public Message parse(InputStream bytes) {
          try {
            return new Message(UnknownFieldSet.parseFrom(bytes));
          } catch (IOException e) {
            throw Status.INTERNAL.withDescription("a malformed message").asRuntimeException();
          }
        }
      };

  /** For example {@code Node/NodeGetInfo}. */
  static MethodDescriptor<Message, Message> method(String name) {
    return MethodDescriptor.newBuilder(MARSHALLER, MARSHALLER)
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName("csi.v1." + name)
        .build();
  }

  Message with(int field, long number) {
    return with(field, Field.newBuilder().addVarint(number));
  }

  Message with(int field, String text) {
    return text.isEmpty() ? this : with(field, ByteString.copyFromUtf8(text));
  }

  Message with(int field, Message inner) {
    return with(field, inner.fields.toByteString());
  }

  Message with(int field, Map<String, String> map) {
    Message all = this;
    for (Map.Entry<String, String> entry : map.entrySet()) {
      all = all.with(field, EMPTY.with(1, entry.getKey()).with(2, entry.getValue()));
    }
    return all;
  }

  private Message with(int field, ByteString bytes) {
    return with(field, Field.newBuilder().addLengthDelimited(bytes));
  }

  private Message with(int field, Field.Builder value) {
    return new Message(fields.toBuilder().mergeField(field, value.build()).build());
  }

  boolean has(int field) {
    return fields.hasField(field);
  }

  long number(int field) {
    List<Long> numbers = fields.getField(field).getVarintList();
    return numbers.isEmpty() ? 0 : numbers.getLast();
  }

  String text(int field) {
    List<ByteString> texts = fields.getField(field).getLengthDelimitedList();
    return texts.isEmpty() ? "" : texts.getLast().toStringUtf8();
  }

  Message message(int field) throws InvalidProtocolBufferException {
    List<Message> all = messages(field);
    return all.isEmpty() ? EMPTY : all.getLast();
  }

  List<Message> messages(int field) throws InvalidProtocolBufferException {
    List<ByteString> encoded = fields.getField(field).getLengthDelimitedList();
    Message[] all = new Message[encoded.size()];
    for (int i = 0; i < all.length; i++) {
      all[i] = new Message(UnknownFieldSet.parseFrom(encoded.get(i)));
    }
    return List.of(all);
  }

  Map<String, String> map(int field) throws InvalidProtocolBufferException {
    Map<String, String> map = new LinkedHashMap<>();
    for (Message entry : messages(field)) {
      map.put(entry.text(1), entry.text(2));
    }
    return map;
  }
}
